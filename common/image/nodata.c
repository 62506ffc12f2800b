#include "common/image/nodata.h"

#include <float.h>

#define SLACK (2.0 * FLT_EPSILON)
#define SIX_DIGITS 1e-5

TallyNodata tally_nodata_around(double value, TallySampleType type) {
  if (!tally_type_is_float(type) || !isfinite(value))
    return (TallyNodata){value, value};
  const double size = type == TALLY_F32 ? (float)fmin(fabs(value), FLT_MAX) : fabs(value);
  double least = size * ((1 - SLACK) / (1 + SLACK)), most = size * ((1 + SLACK) / (1 - SLACK));
  if (fabs(size / FLT_MAX - 1) < SIX_DIGITS) {
    least = fmin(least, FLT_MAX);
    most = fmax(most, FLT_MAX);
  }
  return value < 0 ? (TallyNodata){-most, -least} : (TallyNodata){least, most};
}
