/* What the tasks of the `resample` stage share on the CPU. */
#pragma once

#include "common/base/parallel.h"
#include "common/resample/mixing.h"

/* A task is a block, so that what it reads stays in the cache at any angle. */
enum { TALLY_RESAMPLED_WIDTH = 256, TALLY_RESAMPLED_HEIGHT = 32 };

typedef struct {
  TallyResampledTile tile;
  float weights[TALLY_POSITION_UNIT][TALLY_CUBIC_TAPS]; /* at each position between two pixels */
} TallyResampleWork;

/* Tasks of a TallyResampleWork, for each instruction set. */
typedef struct {
  TallyTask resample_block;
} TallyResampleLoops;

extern const TallyResampleLoops tally_resample_baseline, tally_resample_avx2;
