/* What `texture` and `cooccurrence` both do first: choose channels, survey them, build quantisers.
 */
#pragma once

#include "common/engine/job.h"
#include "common/texture/levels.h"
#include "common/texture/params.h"

typedef struct {
  char *name;
  char *prefix; /* "NAME_" among several channels, else "" */
  TallyQuantizer quantizer;
  double range[2]; /* NaN if it is taken from the data and there is none */
} TallyMeasuredChannel;

typedef struct {
  int levels, first_level;
  TallyCombine combine;
  TallyDirections directions;
  int feature_count;
  TallyFeature features[TALLY_MAX_FEATURES];
  char **feature_names;
  TallySource *mask; /* or NULL */
  int channel_count;
  TallyMeasuredChannel *channels;
  double progress; /* the share of the job that surveys took */
} TallyTextureSetup;

/* Clear the setup even if this fails. */
gboolean tally_texture_setup_init(TallyTextureSetup *setup, TallyJob *job,
                                  const TallyParam *features, GError **error);
void tally_texture_setup_clear(TallyTextureSetup *setup);

/* How many values each feature has: one, or one per direction. */
int tally_texture_values_per_feature(const TallyTextureSetup *setup);

/* [CHANNEL_]FEATURE[_ANGLE] */
char *tally_texture_value_name(const TallyTextureSetup *setup, int channel, int feature,
                               int direction);

/* Gives the next stages part `index` of `count` of the progress that surveys left. */
void tally_texture_set_progress(const TallyTextureSetup *setup, TallyJob *job, int index,
                                int count);

void tally_texture_record_ranges(const TallyTextureSetup *setup, TallyRecord *record);

/* Warns if a channel's level counts show a range that hides its texture. */
void tally_texture_check_spread(const TallyTextureSetup *setup, TallyJob *job, int channel,
                                const uint64_t *level_counts);
