/* The lens's inner loops, for each instruction set. */
#pragma once

#include "common/lens/optics.h"
#include "common/stamps/convolution.h"
#include "common/stamps/scatter-cpu.h"

typedef struct {
  const TallyLens *plan;
  TallyLensFrame frame;
  TallyBlurs blurs;
  /* For convolving, which has no blurs. */
  const TallyStamp *stamps;
  float even_coverage;
} TallyLensWork;

/* Their context is a TallyLensWork. */
typedef struct {
  TallyTask read_blurs, snap_blurs, find_sharpness;
  TallyScatterSteps scatter_steps;
  TallyConvolutionSteps convolution_steps;
} TallyLensLoops;

extern const TallyLensLoops tally_lens_baseline, tally_lens_avx2;
