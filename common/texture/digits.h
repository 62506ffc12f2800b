/* One pass of a radix select over a channel's keys. Shared by the CPU and the GPU. */
#pragma once

#include "common/texture/levels.h"

enum { TALLY_MAX_RANKS = TALLY_MAX_LEVELS + 1 };

typedef struct {
  TallyChannel channel;
  int shift, digit_bits; /* the digit being counted */
  int prefix_count;
  uint64_t prefixes[TALLY_MAX_RANKS]; /* the distinct digits above it, ascending */
} TallyDigitPass;

/* A tile's summary. The lowest key has its bits flipped, so that both start at 0 and only rise. Its
 * result is a 32-bit count for each digit of each prefix. */
typedef struct {
  uint64_t flipped_lowest, highest;
} TallyKeyExtremes;

TALLY_INLINE size_t tally_digit_counters(const TallyDigitPass *pass) {
  return (size_t)pass->prefix_count << pass->digit_bits;
}

/* −1 if it is none of them. */
TALLY_INLINE int tally_find_prefix(const TallyDigitPass *pass, uint64_t prefix) {
  int first = 0;
  for (int count = pass->prefix_count; count > 1; count -= count / 2)
    first += pass->prefixes[first + count / 2] <= prefix ? count / 2 : 0;
  return pass->prefixes[first] == prefix ? first : -1;
}

/* −1 for a key that this pass does not count. */
TALLY_INLINE int tally_digit_counter(const TallyDigitPass *pass, uint64_t key) {
  const uint64_t digits = key >> pass->shift;
  const int prefix = tally_find_prefix(pass, digits >> pass->digit_bits),
            digit = (int)(digits & ((UINT64_C(1) << pass->digit_bits) - 1));
  return prefix < 0 ? -1 : prefix << pass->digit_bits | digit;
}
