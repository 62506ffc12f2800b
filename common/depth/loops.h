/* The inner loops that make maps, for each instruction set. */
#pragma once

#include "common/base/parallel.h"
#include "common/depth/rounds.h"

typedef struct {
  const TallyRefiningWork *work;
  TallyPass pass;
} TallyRefiningPass;

/* Each task is a row of cells. */
typedef struct {
  TallyTask average; /* of a TallyAveragingWork */
  TallyTask refine;  /* of a TallyRefiningPass */
  TallyTask spread;  /* of a TallySpreadingWork */
  TallyTask enlarge; /* of a TallyEnlargingWork */
} TallyDepthLoops;

extern const TallyDepthLoops tally_depth_baseline, tally_depth_avx2;
