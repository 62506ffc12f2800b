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
