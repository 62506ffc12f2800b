/* Label images: which labels there are, and where. */
#pragma once

#include "common/texture/setup.h"

enum { TALLY_MAX_LABELS = 1000000 };

typedef struct {
  gint64 value;
  guint64 pixels;               /* that are valid in the first channel */
  int left, top, right, bottom; /* all four inclusive */
} TallyLabel;

/* The non-zero labels, as TallyLabel, from the top of the image down. */
GArray *tally_labels_survey(TallyJob *job, const TallyTextureSetup *setup, TallySource *labels,
                            GError **error);

/* Gives each pixel the index of its label among these, or TALLY_NO_REGION. */
TallySource *tally_regions_source_new(TallySource *labels, const TallyLabel *batch, int count);

TallyRect tally_labels_bounds(const TallyLabel *batch, int count);
