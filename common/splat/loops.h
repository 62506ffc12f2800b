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
  const TallyGaussian *gaussian;
  int64_t *strips; /* the sums along rows, a strip at a time, so that columns stay in the cache */
  bool *lit;       /* for each row of each strip; the sums of the others are not stored */
  int64_t *totals; /* of each block over the sizes so far, or NULL if there is one size */
} TallyGaussianWork;

static inline size_t tally_strip_count(int width, int channels) {
  return tally_round_up((size_t)width * channels, TALLY_STRIP_SAMPLES) / TALLY_STRIP_SAMPLES;
}

enum { TALLY_DIRECT_COLUMNS = 144, TALLY_DIRECT_ROWS = 64 }; /* of a task */

typedef struct {
  const TallySplatPlan *plan;
  TallySplatFrame frame;
  int too_bright; /* set by a task that has given up */
} TallyDirectWork;

/* Their context is a TallySplatWork, a TallyDirectWork or a TallyGaussianWork. */
typedef struct {
  TallyScatterSteps steps;
  TallyConvolutionSteps convolution_steps;
  TallyTask convolve_directly, sum_gaussian_row, sum_gaussian_columns;
} TallySplatLoops;

extern const TallySplatLoops tally_splat_baseline, tally_splat_avx2;
