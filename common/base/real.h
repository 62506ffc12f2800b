/* Arithmetic that gives the same bits as a scalar, in SIMD lanes and on a GPU.
 *
 * Formulas are written once on TallyReal. A file that defines TALLY_LANES before including this
 * header gets that many doubles at a time; any other gets one. */
#pragma once

#include "common/base/portable.h"

#include <math.h>

#define TALLY_NAN_BITS 0x7FC00000U

#ifdef TALLY_LANES

typedef double TallyReal __attribute__((vector_size(8 * TALLY_LANES)));
typedef uint64_t TallyWord __attribute__((vector_size(8 * TALLY_LANES)));
typedef __typeof__((TallyReal){0} < (TallyReal){0}) TallyTruth;

TALLY_INLINE TallyReal tally_real(double value) {
  return value - (TallyReal){0};
}

TALLY_INLINE TallyReal tally_select(TallyTruth when, TallyReal then, TallyReal otherwise) {
  return (TallyReal)((when & (TallyTruth)then) | (~when & (TallyTruth)otherwise));
}

TALLY_INLINE TallyReal tally_sqrt(TallyReal value) {
  for (int lane = 0; lane < TALLY_LANES; lane++)
    value[lane] = sqrt(value[lane]);
  return value;
}

TALLY_INLINE TallyWord tally_load_word(const uint64_t *words) {
  TallyWord word;
  memcpy(&word, words, sizeof word);
  return word;
}

TALLY_INLINE TallyReal tally_look_up(const double *table, TallyWord index) {
  TallyReal found = {0};
  for (int lane = 0; lane < TALLY_LANES; lane++)
    found[lane] = table[index[lane]];
  return found;
}

TALLY_INLINE void tally_store_float(float *to, TallyReal value) {
  typedef float Floats __attribute__((vector_size(4 * TALLY_LANES)));
  const TallyTruth is_number = value <= INFINITY;
  const Floats narrow =
      __builtin_convertvector(tally_select(is_number, value, tally_real(NAN)), Floats);
  memcpy(to, &narrow, sizeof narrow);
}

#else

typedef double TallyReal;
typedef uint64_t TallyWord;
typedef bool TallyTruth;

TALLY_INLINE TallyReal tally_real(double value) {
  return value;
}

TALLY_INLINE TallyReal tally_select(TallyTruth when, TallyReal then, TallyReal otherwise) {
  return when ? then : otherwise;
}

TALLY_INLINE TallyReal tally_sqrt(TallyReal value) {
  return sqrt(value);
}

TALLY_INLINE TallyWord tally_load_word(const uint64_t *words) {
  return *words;
}

TALLY_INLINE TallyReal tally_look_up(const double *table, TallyWord index) {
  return table[index];
}

TALLY_INLINE void tally_store_float(float *to, TallyReal value) {
  const uint32_t nan_bits = TALLY_NAN_BITS;
  float nan;
  memcpy(&nan, &nan_bits, sizeof nan);
  *to = value <= INFINITY ? (float)value : nan;
}

#endif

/* Exact for words below 2⁵². AVX2 has no instruction for it, and a GPU's is slow. */
TALLY_INLINE TallyReal tally_word_to_real(TallyWord word) {
  const TallyWord bits = word | UINT64_C(0x4330000000000000);
  TallyReal biased;
  memcpy(&biased, &bits, sizeof biased);
  return biased - 0x1p52;
}

TALLY_INLINE TallyReal tally_nearest_integer(TallyReal value) {
  return (value + 0x1.8p52) - 0x1.8p52;
}

TALLY_INLINE TallyReal tally_larger(TallyReal a, TallyReal b) {
  return tally_select(a > b, a, b);
}

TALLY_INLINE TallyReal tally_smaller(TallyReal a, TallyReal b) {
  return tally_select(a < b, a, b);
}

/* e⁻ˣ for 0 ≤ x ≤ 16, within 1e-9 of its value: a Taylor series at x/64, squared six times. */
TALLY_INLINE TallyReal tally_exp_negative(TallyReal x) {
  const TallyReal small = x * (-1.0 / 64);
  TallyReal power = tally_real(1);
  for (int term = 8; term > 0; term--)
    power = 1.0 + power * small * (1.0 / term);
  for (int squaring = 0; squaring < 6; squaring++)
    power = power * power;
  return power;
}

/* log₂ of a positive number, from basic operations only, since C libraries differ in the last bit.
 */
TALLY_INLINE double tally_log2(double value) {
  int exponent;
  double fraction = frexp(value, &exponent);
  if (fraction < 0.70710678118654752) {
    fraction *= 2;
    exponent--;
  }
  const double ratio = (fraction - 1) / (fraction + 1);
  double series = 0;
  for (int odd = 23; odd > 0; odd -= 2)
    series = series * ratio * ratio + 1.0 / odd;
  return exponent + series * ratio * 2.8853900817779268; /* 2 / ln 2 */
}
