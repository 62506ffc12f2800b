/* The sRGB curve and luma, with the same bits on the CPU and the GPU. */
#pragma once

#include "common/base/float-power.h"
#include "common/base/real.h"

/* Rec. 709's weights, out of 65,536. */
enum { TALLY_LUMA_RED = 13933, TALLY_LUMA_GREEN = 46871, TALLY_LUMA_BLUE = 4732 };

TALLY_INLINE double tally_luma_of(double red, double green, double blue) {
  return TALLY_LUMA_RED * 0x1p-16 * red + TALLY_LUMA_GREEN * 0x1p-16 * green +
         TALLY_LUMA_BLUE * 0x1p-16 * blue;
}

/* The same in floats. A grey keeps its value. */
TALLY_INLINE float tally_luma_of_floats(float red, float green, float blue) {
  const float of_red = TALLY_LUMA_RED * 0x1p-16F, of_blue = TALLY_LUMA_BLUE * 0x1p-16F;
  return green + (of_red * red - of_red * green) + (of_blue * blue - of_blue * green);
}

/* Doubles are for tables and single values. */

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

/* Floats are for pixels, since most GPUs are slow at doubles. White stays exactly 1. */

TALLY_INLINE float tally_float_from_srgb(float value) {
  const float base = value + (1 - value) * (float)(0.055 / 1.055),
              curved = base * base * tally_float_power(base, 0.4F);
  return value <= 0.04045F ? value * (float)(1 / 12.92) : curved;
}

TALLY_INLINE float tally_float_to_srgb(float light) {
  const float root = tally_float_power(light, (float)(1 / 2.4));
  return light <= 0.0031308F ? light * 12.92F : root + (root - 1) * 0.055F;
}
