/* A source's first four channels at once, for the CPU's inner loops. */
#pragma once

#include "common/base/quads.h"
#include "common/stamps/stamps.h"

/* What rounds to the integers that a source's weights multiply. */
TALLY_INLINE Floats scaled_light(const TallyStamping *plan, TallyEmitter emitter) {
  Floats scaled = {0};
  TALLY_UNROLL
  for (int i = 0; i < 4; i++)
    scaled[i] =
        tally_channel_of(&plan->coding, emitter.light, i) *
        (i < plan->channels ? plan->stamps[emitter.stamp + (i < plan->planes ? i : 0)].scale : 0);
  return scaled;
}

#ifdef __AVX2__

/* A rounded float has at most 24 bits that matter, so one 32-bit product and a shift are exact. */
typedef struct {
  __m256i digits, shifts;
} Emission;

TALLY_INLINE void round_emission(Emission *emission, Floats scaled) {
  enum { FRACTION_BITS = 23, EXPONENT_MASK = 255, LARGEST_UNSHIFTED = 127 + 30 };
  const Integers bits = (Integers)scaled,
                 excess = (bits >> FRACTION_BITS & EXPONENT_MASK) - LARGEST_UNSHIFTED,
                 shifts = excess & (excess > 0);
  emission->digits =
      _mm256_cvtepu32_epi64(_mm_cvtps_epi32((__m128)(bits - (shifts << FRACTION_BITS))));
  emission->shifts = _mm256_cvtepu32_epi64((__m128i)shifts);
}

TALLY_INLINE void add_emission(Quad *sum, const Emission *emission, int32_t weight) {
  *sum += (Quad)_mm256_sllv_epi64(_mm256_mul_epi32(emission->digits, _mm256_set1_epi32(weight)),
                                  emission->shifts);
}

#else

typedef Factor Emission;

TALLY_INLINE void round_emission(Emission *emission, Floats scaled) {
  round_to_quad((Quad *)emission->values, scaled);
}

TALLY_INLINE void add_emission(Quad *sum, const Emission *emission, int32_t weight) {
  add_product(sum, emission, weight);
}

#endif
