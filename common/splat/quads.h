/* Four channels of 64-bit sums at once, for the CPU's inner loops. */
#pragma once

#include "common/splat/scatter.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

/* Vectors are passed by address, since the baseline has no register this wide. */
typedef uint64_t Quad __attribute__((vector_size(32), aligned(8), may_alias));
typedef int64_t SignedQuad __attribute__((vector_size(32)));
typedef float Floats __attribute__((vector_size(16), aligned(4), may_alias));
typedef int32_t Integers __attribute__((vector_size(16)));

#ifdef __AVX2__

/* AVX2 multiplies only 32 bits by 32, so a factor is a signed low half and the rest. */
typedef struct {
  __m256i low, high;
} Factor;

TALLY_INLINE void split_factor(Factor *factor, const Quad *values) {
  factor->low = (__m256i)*values;
  factor->high = (__m256i)((*values + (UINT64_C(1) << 31)) & ~(uint64_t)UINT32_MAX);
}

TALLY_INLINE void add_product(Quad *sum, const Factor *factor, int32_t weight) {
  const __m256i spread = _mm256_set1_epi32(weight);
  *sum +=
      (Quad)_mm256_mul_epi32(factor->low, spread) + (Quad)_mm256_mullo_epi32(factor->high, spread);
}

/* The same as tally_emitted(), as two 32-bit conversions. */
TALLY_INLINE void round_to_quad(Quad *values, Floats scaled) {
  const __m128i high = _mm_cvttps_epi32(scaled * 0x1p-31F),
                low = _mm_cvtps_epi32(scaled - _mm_cvtepi32_ps(high) * 0x1p31F);
  *values = ((Quad)_mm256_cvtepi32_epi64(high) << 31) + (Quad)_mm256_cvtepi32_epi64(low);
}

#else

typedef struct {
  uint64_t values[4];
} Factor;

TALLY_INLINE void split_factor(Factor *factor, const Quad *values) {
  memcpy(factor, values, sizeof *factor);
}

TALLY_INLINE void add_product(Quad *sum, const Factor *factor, int32_t weight) {
  TALLY_UNROLL
  for (int i = 0; i < 4; i++)
    ((uint64_t *)sum)[i] += factor->values[i] * (uint64_t)weight;
}

TALLY_INLINE void round_to_quad(Quad *values, Floats scaled) {
  TALLY_UNROLL
  for (int i = 0; i < 4; i++)
    ((int64_t *)values)[i] = tally_round_wide(scaled[i]);
}

#endif

/* The integers that a source's weights multiply, for its first four channels. */
TALLY_INLINE void emit_quad(Quad *values, const TallyScatter *plan, TallyEmitter emitter) {
  Floats scaled = {0};
  TALLY_UNROLL
  for (int i = 0; i < 4; i++)
    scaled[i] =
        tally_channel_of(&plan->coding, emitter.light, i) *
        (i < plan->channels ? plan->stamps[emitter.stamp + (i < plan->planes ? i : 0)].scale : 0);
  round_to_quad(values, scaled);
}

/* Zeroes the channels that one of several planes does not stamp. */
TALLY_INLINE void keep_plane(Quad *values, int plane) {
  *values &= (Quad)((SignedQuad){0, 1, 2, 3} == plane);
}

/* Sums as tally_expose() takes them. */
TALLY_INLINE void expose_quad(const TallyScatter *plan, const Quad *four, uint64_t fifth,
                              TallyExposure *exposure) {
  const int64_t sums[TALLY_MAX_CHANNELS] = {(int64_t)(*four)[0], (int64_t)(*four)[1],
                                            (int64_t)(*four)[2], (int64_t)(*four)[3],
                                            (int64_t)fifth};
  tally_expose(plan, sums, exposure);
}
