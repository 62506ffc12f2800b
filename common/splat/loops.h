/* The splat's inner loops, for each instruction set. */
#pragma once

#include "common/splat/plan.h"
#include "common/stamps/scatter-cpu.h"

typedef struct {
  const TallySplatPlan *plan;
  TallySplatFrame frame;
} TallySplatWork;

/* Their context is a TallySplatWork. */
typedef struct {
  TallyScatterSteps steps;
  TallyTask gather_block;
} TallySplatLoops;

extern const TallySplatLoops tally_splat_baseline, tally_splat_avx2;
