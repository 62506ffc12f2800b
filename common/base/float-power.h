/* Powers in floats, with the same bits as a scalar, in SIMD lanes and on a GPU. */
#pragma once

#include "common/base/portable.h"

TALLY_INLINE uint32_t tally_bits_of_float(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

TALLY_INLINE float tally_float_of_bits(uint32_t bits) {
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

/* From √½ to √2. It is the series of artanh, times 2 / ln 2. */
TALLY_INLINE float tally_log2_near_1(float value) {
  const float ratio = (value - 1) / (value + 1), square = ratio * ratio;
  float series = 0.32059890F;
  series = series * square + 0.41219858F;
  series = series * square + 0.57707802F;
  series = series * square + 0.96179669F;
  return (series * square + 2.88539008F) * ratio;
}

/* From −½ to ½. The factors are (ln 2)ⁿ / n!. */
TALLY_INLINE float tally_exp2_near_0(float value) {
  float series = 1.52527338e-5F;
  series = series * value + 1.54035304e-4F;
  series = series * value + 1.33335581e-3F;
  series = series * value + 9.61812911e-3F;
  series = series * value + 5.55041087e-2F;
  series = series * value + 2.40226507e-1F;
  series = series * value + 6.93147181e-1F;
  return series * value + 1;
}

/* Within 4e-7 of the value, for an exponent from 0 to 4 and a base and result above 2⁻¹²⁶. Any
 * other base gives a meaningless number, so that callers need no branch. */
TALLY_INLINE float tally_float_power(float base, float exponent) {
  enum { FRACTION_BITS = 23, BIAS = 127, ROOT_OF_HALF = 0x3F3504F3 };
  const uint32_t bits = tally_bits_of_float(base);
  const int32_t octave = (int32_t)(bits - ROOT_OF_HALF) >> FRACTION_BITS;
  const float near_1 = tally_float_of_bits(bits - ((uint32_t)octave << FRACTION_BITS));
  /* The logarithm's large part is exact, so that it leaves the small part all its bits. */
  const float leading = tally_float_of_bits(tally_bits_of_float(exponent) & ~0xFFFU),
              large = leading * (float)octave,
              small = (exponent - leading) * (float)octave + exponent * tally_log2_near_1(near_1),
              whole = (large + small + 0x1.8p23F) - 0x1.8p23F;
  const uint32_t scale = (uint32_t)(tally_min((int)whole, BIAS + 1) + BIAS) << FRACTION_BITS;
  return tally_exp2_near_0(large - whole + small) * tally_float_of_bits(scale);
}
