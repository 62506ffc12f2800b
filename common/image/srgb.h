/* The sRGB curve and luma, with the same bits on the CPU and the GPU. */
#pragma once

#include "common/base/real.h"

/* Rec. 709's weights, out of 65,536. */
enum { TALLY_LUMA_RED = 13933, TALLY_LUMA_GREEN = 46871, TALLY_LUMA_BLUE = 4732 };

TALLY_INLINE double tally_luma_of(double red, double green, double blue) {
  return TALLY_LUMA_RED * 0x1p-16 * red + TALLY_LUMA_GREEN * 0x1p-16 * green +
         TALLY_LUMA_BLUE * 0x1p-16 * blue;
}

TALLY_INLINE double tally_power(double base, double exponent) {
  const double bits = exponent * tally_log2(base), whole = ceil(bits);
  const TallyReal fraction = tally_exp_negative(tally_real((whole - bits) * 0.69314718055994531));
  double first_lane;
  memcpy(&first_lane, &fraction, sizeof first_lane);
  return ldexp(first_lane, (int)whole);
}

TALLY_INLINE double tally_from_srgb(double value) {
  return value <= 0.04045 ? value / 12.92 : tally_power((value + 0.055) / 1.055, 2.4);
}

TALLY_INLINE double tally_to_srgb(double value) {
  return value <= 0.0031308 ? value * 12.92 : 1.055 * tally_power(value, 1 / 2.4) - 0.055;
}
