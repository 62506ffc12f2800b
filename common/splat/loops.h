/* The splat's inner loops, for each instruction set. */
#pragma once

#include "common/splat/plan.h"
#include "common/stamps/scatter-cpu.h"

typedef struct {
  const TallySplatPlan *plan;
  TallySplatFrame frame;
} TallySplatWork;

enum {
  TALLY_STRIP_SAMPLES = 32,  /* their sums fill half of AVX2's registers */
  TALLY_GAUSSIAN_BLOCK = 64, /* the side of a task of the second pass: whole strips */
};

typedef struct {
  const TallySplatPlan *plan;
  TallySplatFrame frame;
  int64_t *strips; /* the sums along rows, a strip at a time, so that columns stay in the cache */
} TallyGaussianWork;

static inline size_t tally_strip_count(int width, int channels) {
  return tally_round_up((size_t)width * channels, TALLY_STRIP_SAMPLES) / TALLY_STRIP_SAMPLES;
}

/* Their context is a TallySplatWork, or for the Gaussian a TallyGaussianWork. */
typedef struct {
  TallyScatterSteps steps;
  TallyTask gather_block, sum_gaussian_row, sum_gaussian_columns;
} TallySplatLoops;

extern const TallySplatLoops tally_splat_baseline, tally_splat_avx2;
