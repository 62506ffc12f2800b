/* What the launch code passes to the resampler's kernels. All pointers are to device memory. */
#pragma once

#include "common/resample/mixing.h"

typedef struct {
  TallyResampledTile tile;
  TallyRect part; /* this launch's part of the cells */
} TallyResampleArguments;
