/* Finds order statistics of a channel's valid values exactly, in bounded memory. */
#pragma once

#include "common/texture/digits.h"
#include "common/texture/specimen.h"

/* The place, from 0, of the `index`th wanted value among `count` sorted ones. It never falls as
 * `index` rises. */
typedef uint64_t (*TallyRankRule)(const void *context, int index, uint64_t count);

typedef struct {
  const TallyChannel *channel;
  int wanted;
  TallyRankRule rank;
  const void *context;
  uint64_t count;                 /* result: how many values are valid */
  uint64_t keys[TALLY_MAX_RANKS]; /* result, unless the count is 0 */
} TallySurvey;

gboolean tally_survey_run(TallyJob *job, const TallySpecimen *specimen, TallySurvey *survey,
                          GError **error);

/* The same for keys in memory. `spare` has room for as many. */
void tally_survey_keys(TallySurvey *survey, const uint64_t *keys, size_t count, uint64_t *spare);
