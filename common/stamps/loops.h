/* The inner loops of stamping, for each instruction set. */
#pragma once

#include "common/base/parallel.h"
#include "common/stamps/outline.h"

typedef struct {
  void (*trace_circle)(TallyOutline *outline, double radius);
  TallyTask scatter_block; /* of a TallyScatterWork */
} TallyStampLoops;

extern const TallyStampLoops tally_stamps_baseline, tally_stamps_avx2;
