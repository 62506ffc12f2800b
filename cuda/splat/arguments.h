/* What the launch code passes to this family's kernels. All pointers are to device memory. */
#pragma once

#include "common/splat/scatter.h"
#include "common/splat/warp.h"

enum {
  TALLY_SPLAT_THREADS = 256,
  TALLY_GATHER_WIDTH = 32,
  TALLY_GATHER_ROWS = 2, /* for each thread */
  TALLY_GATHER_HEIGHT = TALLY_GATHER_ROWS * TALLY_SPLAT_THREADS / TALLY_GATHER_WIDTH,
  TALLY_NO_SLICE = 255,
};

typedef struct {
  TallyScatter plan;
  TallyFrame frame;
  TallyRect around; /* the sources that can reach the cells */
  int16_t *raw_blurs, *blurs;
  TallyEmitter *emitters;
  uint8_t *slices; /* of each emitter */
  uint64_t *sums;  /* differences along rows; a plane for each channel */
  TallyExposure *exposures;
  int slice;
} TallyScatterArguments;

typedef struct {
  TallyWarp plan;
  TallyFrame frame;
  TallyLanding landing;
} TallyWarpArguments;
