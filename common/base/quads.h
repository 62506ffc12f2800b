/* Four 64-bit integers at once, for the CPU's inner loops. */
#pragma once

#include "common/base/portable.h"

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

/* tally_round_wide() as two 32-bit conversions. */
TALLY_INLINE void round_to_quad(Quad *values, Floats scaled) {
  const __m128i high = _mm_cvttps_epi32(scaled * 0x1p-31F),
                low = _mm_cvtps_epi32(scaled - _mm_cvtepi32_ps(high) * 0x1p31F);
  *values = ((Quad)_mm256_cvtepi32_epi64(high) << 31) + (Quad)_mm256_cvtepi32_epi64(low);
}

/* Each lane's nearest float, through a double. Where that cannot hold all bits, the lowest 11 are
 * first folded into the next, so that rounding twice does no harm. */
TALLY_INLINE Floats quad_to_floats(const Quad *values) {
  typedef double Doubles __attribute__((vector_size(32)));
  const Quad folded = (Quad)((*values + (UINT64_C(1) << 52)) >> 53 != 0) & 0x7FF,
             odd = (*values | ((*values & folded) + folded)) & ~folded;
  const Doubles high = (Doubles)((odd >> 32) ^ UINT64_C(0x4530000080000000)),
                low = (Doubles)((odd & UINT32_MAX) | UINT64_C(0x4330000000000000));
  return __builtin_convertvector(high - (0x1p84 + 0x1p63 + 0x1p52) + low, Floats);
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

TALLY_INLINE Floats quad_to_floats(const Quad *values) {
  return __builtin_convertvector((SignedQuad)*values, Floats);
}

#endif
