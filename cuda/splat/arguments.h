/* What the launch code passes to the splat's kernels. All pointers are to device memory. */
#pragma once

#include "common/splat/emission.h"
#include "cuda/stamps/arguments.h"

enum {
  TALLY_GATHER_THREADS = 256,
  TALLY_GATHER_WIDTH = 32,
  TALLY_GATHER_ROWS = 2, /* for each thread */
  TALLY_GATHER_HEIGHT = TALLY_GATHER_ROWS * TALLY_GATHER_THREADS / TALLY_GATHER_WIDTH,
  TALLY_SMALL_GATHER_WIDTH = 30, /* a warp, less a lane of halo on each side */
  TALLY_SMALL_GATHER_ROWS = 8,   /* for each warp */
};

typedef struct {
  TallySplat plan;
  TallySplatFrame frame;
  TallyStampArguments stamping;
} TallySplatArguments;

typedef struct {
  TallySplat plan;
  TallySplatFrame frame;
  TallyStamping stamping; /* its tables are not on the device */
  float scales[4];        /* of each channel's stamp */
  const int32_t *weights;
} TallyGatherArguments;

typedef struct {
  TallySplatFrame frame;
  float scale, unit;
  int32_t weights[3][3];
} TallySmallGatherArguments;
