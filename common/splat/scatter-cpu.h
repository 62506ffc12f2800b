/* What the tasks of the `scatter` stage share on the CPU. Each task owns a band of the sums, so
 * none meet. */
#pragma once

#include "common/splat/scatter.h"

enum { TALLY_SCATTER_ROWS = 16, TALLY_MAX_SLICES = 64 };

typedef struct {
  TallyEmitter emitter;
  int x;
} TallyListed;

/* A row's sources that give any light, by slice. */
typedef struct {
  TallyListed *sources;
  int starts[TALLY_MAX_SLICES + 1];
  int reaches[TALLY_MAX_SLICES];
} TallySourceRow;

typedef struct {
  const TallyScatter *plan;
  TallyFrame frame;
  TallyRect around; /* the sources that can reach the cells */
  int16_t *raw_blurs, *blurs;
  TallyListed *sources;
  TallySourceRow *rows;
} TallyScatterWork;
