/* Stamping on CPU threads. Each task owns a block of the sums, so none meet. */
#pragma once

#include "common/engine/job.h"
#include "common/stamps/table.h"

enum { TALLY_LONGEST_RUN = 6 }; /* whose integers all stay in registers */

/* Sources side by side that have one stamp, and so share the reading of its taps. */
typedef struct {
  int column; /* from the left of the work's `around` */
  int stamp : 24, count : 8;
} TallySourceRun;

/* The sources that give any light, in a row of a layer. */
typedef struct {
  float (*lights)[4];   /* by column, already scaled */
  TallySourceRun *runs; /* by slice and then from left to right */
  int starts[TALLY_MAX_SLICES + 1];
  int reaches[TALLY_MAX_SLICES];
} TallySourceRow;

/* One slice's light in a column of a block. */
typedef struct {
  int64_t sums[TALLY_SCATTER_ROWS][4];
  int64_t fifths[TALLY_SCATTER_ROWS]; /* the coverage of RGBA */
  int rows;
} TallyColumnSums;

typedef struct TallyScatterWork TallyScatterWork;

/* What a filter does around the stamping. */
typedef struct {
  TallyTask list_sources; /* a task for each layer of each row of `around`; see sources-simd.h */
  void (*expose_column)(const TallyStamping *plan, const TallyColumnSums *column,
                        TallyExposure *exposures);
  /* Writes a block's results. Its exposures are kept column by column. */
  void (*develop_block)(const void *context, TallyRect cells, const TallyExposure *exposures);
} TallyScatterSteps;

/* Rows that are cut into blocks of one size. */
typedef struct {
  TallyRect cells;
  int block_width, block_height, blocks;
} TallyScatterRound;

enum { TALLY_SCATTER_ROUNDS = 5 };

struct TallyScatterWork {
  const TallyStamping *plan;
  const TallyPlacedTap *taps;
  const TallyScatterSteps *steps;
  const void *context; /* the filter's */
  TallyRect cells;
  TallyRect around; /* the sources that can reach the cells */
  float (*lights)[4];
  TallySourceRun *runs;
  TallySourceRow *rows;
  TallyScatterRound rounds[TALLY_SCATTER_ROUNDS];
  const TallyTeam *team;
};

/* The columns to each side of a block that the taps of its runs can fall in. */
static inline int tally_scatter_margin(const TallyStamping *plan) {
  return 2 * plan->reach + TALLY_LONGEST_RUN + 1;
}

/* Readies a finished table's taps, and makes blocks as wide as the job's memory allows. */
gboolean tally_plan_scattering(TallyStampTable *table, const TallyJob *job, GError **error);

/* A stage that has only the memory that stamping takes, on either device. */
TallyStage tally_scatter_stage(const TallyStampTable *table);

size_t tally_scatter_scratch(const TallyStamping *plan, TallyRect cells);
void tally_scatter_tile(const TallyStampTable *table, TallyRect cells,
                        const TallyScatterSteps *steps, const void *context, void *scratch,
                        TallyTeam *team);
