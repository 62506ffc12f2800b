/* A label image as regions: each pixel's place among some of the labels, or TALLY_NO_REGION. */
#pragma once

#include "common/image/image.h"
#include "common/texture/label-values.h"

typedef struct {
  TallySource source;
  TallySource *labels;
  int threads, count;
  int64_t values[]; /* ascending */
} TallyRegionSource;

/* Both borrow `labels`. */
TallySource *tally_regions_source_new(TallySource *labels, const int64_t *values, int count,
                                      int threads, GError **error);

/* What as a mask keeps the pixels of one label. */
TallySource *tally_label_source_new(TallySource *labels, int64_t value, int threads,
                                    GError **error);
