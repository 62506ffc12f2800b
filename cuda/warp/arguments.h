/* What the launch code passes to the warp's kernels. All pointers are to device memory. */
#pragma once

#include "common/warp/filling.h"

typedef struct {
  TallyWarp plan;
  TallyWarpFrame frame;
  TallyLanding landing;
  TallyRect shown; /* this launch's part of the cells */
  int run;         /* the cells of one block of a sideways warp */
} TallyWarpArguments;
