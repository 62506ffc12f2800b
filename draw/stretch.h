/* Maps a feature's values to black…white for viewing. */
#pragma once

#include <stddef.h>

typedef struct {
  double black, white;
} TallyStretch;

/* From the 1st to the 99th percentile of an even sample, so that outliers do not darken the rest.
 */
TallyStretch tally_stretch_of(const float *values, size_t count);

/* From 0 to 1. NaN is black, and a flat map mid-grey. */
static inline float tally_stretch(TallyStretch stretch, float value) {
  if (!(stretch.white > stretch.black))
    return value >= stretch.black ? 0.5F : 0;
  const float share = (value - (float)stretch.black) * (float)(1 / (stretch.white - stretch.black));
  return share > 1 ? 1 : share > 0 ? share : 0;
}
