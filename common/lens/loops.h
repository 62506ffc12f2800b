/* The lens's inner loops, for each instruction set. */
#pragma once

#include "common/lens/optics.h"
#include "common/stamps/scatter-cpu.h"

typedef struct {
  const TallyLens *plan;
  TallyLensFrame frame;
  TallyBlurs blurs;
} TallyLensWork;

/* Their context is a TallyLensWork. */
typedef struct {
  TallyTask read_blurs, snap_blurs, find_sharpness;
  TallyScatterSteps steps;
} TallyLensLoops;

extern const TallyLensLoops tally_lens_baseline, tally_lens_avx2;
