#pragma once

#include <stdint.h>

/* The bits needed to write a number, and 1 for 0. GLib's function drops the top half on Windows. */
static inline int tally_bit_length(uint64_t number) {
  return number ? 64 - __builtin_clzll(number) : 1;
}
