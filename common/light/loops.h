/* The inner loops of reading and writing light, for each instruction set. */
#pragma once

#include "common/base/parallel.h"
#include "common/light/light-size.h"

/* Pixels that are worth a call, and that fit on the stack. */
enum { TALLY_ROW_PIECE = 256 };

enum { TALLY_COUNTED_COLUMNS = 512 }; /* of one task's strip */

typedef struct {
  /* tally_decode() and tally_encode() for `count` pixels from the `first`. A row of channels has
   * one float for each of their bands. */
  void (*decode_row)(const TallyCoding *coding, const void *pixels, size_t first, int count,
                     float *channels);
  void (*encode_row)(const TallyCoding *coding, void *pixels, size_t first, int count,
                     const float *channels);
  /* Their context is a TallyLightCount. */
  TallyTask mark_bright_row, count_down_strip, count_along_row;
} TallyLightLoops;

extern const TallyLightLoops tally_light_baseline, tally_light_avx2;
