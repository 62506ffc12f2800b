/* What the launch code passes to the lens's kernels. All pointers are to device memory. */
#pragma once

#include "common/lens/optics.h"
#include "cuda/stamps/arguments.h"

typedef struct {
  TallyLens plan;
  TallyLensFrame frame;
  TallyBlurs blurs;
  TallyStampArguments stamping;
} TallyLensArguments;
