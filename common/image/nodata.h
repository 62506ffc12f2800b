/* Which samples a nodata value stands for. Shared by the CPU and the GPU. */
#pragma once

#include "common/base/portable.h"

/* NaN for none. */
typedef struct {
  double lowest, highest;
} TallyNodata;

/* As in GDAL, a float may be a few units off in its last place, and the largest one may be written
 * with six digits. */
TallyNodata tally_nodata_around(double value, TallySampleType type);

TALLY_INLINE bool tally_is_nodata(TallyNodata nodata, double sample) {
  return sample >= nodata.lowest && sample <= nodata.highest;
}

typedef struct {
  TallySampleType type;
  int bands, alpha;
  TallyNodata nodata;
} TallyGapRule;

/* Whether a map holds data at this pixel: it is neither transparent, NaN nor nodata. */
TALLY_INLINE bool tally_pixel_has_data(const TallyGapRule *rule, const void *pixels, size_t index) {
  const size_t first = index * rule->bands;
  const double value = tally_load_sample(pixels, rule->type, first);
  return value <= INFINITY && !tally_is_nodata(rule->nodata, value) &&
         (rule->alpha == TALLY_NO_BAND ||
          tally_load_sample(pixels, rule->type, first + rule->alpha) > 0);
}

/* Whether a mask keeps this pixel: it has data that is not black. */
TALLY_INLINE bool tally_mask_keeps(const TallyGapRule *rule, const void *pixels, size_t index) {
  for (int band = 0; band < rule->bands; band++)
    if (band != rule->alpha &&
        tally_load_sample(pixels, rule->type, index * rule->bands + band) != 0)
      return tally_pixel_has_data(rule, pixels, index);
  return false;
}
