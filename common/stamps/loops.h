/* The inner loops of stamping, for each instruction set. */
#pragma once

#include "common/base/parallel.h"
#include "common/stamps/convolution-work.h"
#include "common/stamps/outline.h"

typedef struct {
  void (*trace_circle)(TallyOutline *outline, double radius);
  TallyTask scatter_block; /* of a TallyScatterWork */
  /* `lights` has room for a band's rows. Row 0 is the top of the block's halo. */
  void (*sum_along_row)(const TallyConvolvedBlock *block, int row, float *lights);
  void (*convolve_band)(const TallyConvolvedBlock *block, TallyRect band, float *lights);
} TallyStampLoops;

extern const TallyStampLoops tally_stamps_baseline, tally_stamps_avx2;
