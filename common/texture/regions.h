/* A label image as regions: each pixel's place among some of the labels, or TALLY_NO_REGION. */
#pragma once

#include "common/image/image.h"
#include "common/texture/label-values.h"

typedef struct {
  TallySource source;
  TallySource *labels;
  int count;
  int64_t values[]; /* ascending */
} TallyRegionSource;

/* It borrows `labels`, and sorts the batch by value. */
TallySource *tally_regions_source_new(TallySource *labels, TallyLabel *batch, int count,
                                      GError **error);
