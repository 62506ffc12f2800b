/* What the launch code passes to the splat's kernels. All pointers are to device memory. */
#pragma once

#include "common/splat/gaussian.h"
#include "cuda/stamps/arguments.h"

enum {
  TALLY_GATHER_THREADS = 256,
  TALLY_GATHER_WIDTH = 32,
  TALLY_GATHER_ROWS = 4, /* for each thread */
  TALLY_GATHER_HEIGHT = TALLY_GATHER_ROWS * TALLY_GATHER_THREADS / TALLY_GATHER_WIDTH,
  TALLY_SMALL_GATHER_WIDTH = 30, /* a warp, less a lane of halo on each side */
  TALLY_SMALL_GATHER_ROWS = 8,   /* for each warp */
  TALLY_GAUSSIAN_THREADS = 256,
  TALLY_GAUSSIAN_WIDTH = 32, /* of a block of the second pass */
  TALLY_GAUSSIAN_HEIGHT = TALLY_GAUSSIAN_RUN * TALLY_GAUSSIAN_THREADS / TALLY_GAUSSIAN_WIDTH,
};

typedef struct {
  TallySplat plan;
  TallySplatFrame frame;
  TallyStampArguments stamping;
} TallySplatArguments;

typedef struct {
  TallySplat plan;
  TallySplatFrame frame;
  TallyConvolvingArguments convolving;
} TallyEvenSplatArguments;

typedef struct {
  TallySplat plan;
  TallySplatFrame frame;
  TallyStamping stamping; /* of its tables, only the taps are on the device */
  float scales[4];        /* of each channel's stamp */
  int first_taps[4], end_taps[4];
} TallyGatherArguments;

/* The sources of a block's cells from x,y on. A row's last difference lies one beyond the reach. */
TALLY_INLINE TallyRect tally_gather_patch(int x, int y, int reach) {
  const TallyRect patch = {x - reach - 1, y - reach, TALLY_GATHER_WIDTH + 2 * reach + 1,
                           TALLY_GATHER_HEIGHT + 2 * reach};
  return patch;
}

typedef struct {
  TallySplatFrame frame;
  float scale, unit;
  int32_t weights[3][3];
} TallySmallGatherArguments;

typedef struct {
  TallySplat plan;
  TallySplatFrame frame;
  TallyGaussian gaussian;
  TallyRect around;  /* the cells and their halo, in whole runs both ways */
  int runs_across;   /* the cells */
  int64_t *values;   /* a plane of `around` for each channel */
  int64_t *row_sums; /* likewise, but only `runs_across` runs wide */
  int64_t *totals; /* a plane of the cells for each channel, over the sizes so far; NULL for one */
  int first_block; /* of this launch */
} TallyGaussianArguments;
