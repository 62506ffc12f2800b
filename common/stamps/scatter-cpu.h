/* Stamping on CPU threads. Each task owns a block of the sums, so none meet. */
#pragma once

#include "common/engine/stage.h"
#include "common/stamps/table.h"

enum { TALLY_SCATTER_COLUMNS = 4096 }; /* of a block, at most */

typedef struct {
  uint64_t values[4];
  int x, stamp;
} TallyListedSource;

/* A row's sources that give any light, by slice and then from left to right. */
typedef struct {
  TallyListedSource *sources;
  int starts[TALLY_MAX_SLICES + 1];
  int reaches[TALLY_MAX_SLICES];
} TallySourceRow;

/* One slice's light in a column of a block. */
typedef struct {
  int64_t sums[TALLY_SCATTER_ROWS][4];
  int64_t fifths[TALLY_SCATTER_ROWS]; /* the coverage of RGBA */
} TallyColumnSums;

typedef struct TallyScatterWork TallyScatterWork;

/* What a filter does around the stamping. */
typedef struct {
  TallyTask list_sources; /* a task for each row of the work's `around`; see sources-simd.h */
  void (*expose_column)(const TallyStamping *plan, const TallyColumnSums *column,
                        TallyExposure *exposures);
  /* Writes a block's results. Its exposures are kept column by column. */
  void (*develop_block)(const void *context, TallyRect cells, const TallyExposure *exposures);
} TallyScatterSteps;

struct TallyScatterWork {
  const TallyStamping *plan;
  const TallyPlacedTap *taps;
  const TallyScatterSteps *steps;
  const void *context; /* the filter's */
  TallyRect cells;
  TallyRect around; /* the sources that can reach the cells */
  TallyListedSource *sources;
  TallySourceRow *rows;
  int block_width;
  const TallyTeam *team;
};

/* Exposures are developed in strips of this many columns, which stay in the cache. */
enum { TALLY_DEVELOPED_COLUMNS = 16 };

/* A stage that has only the memory that stamping takes, on either device. */
TallyStage tally_scatter_stage(const TallyStamping *plan);

size_t tally_scatter_scratch(const TallyStamping *plan, TallyRect cells);
void tally_scatter_tile(const TallyStampTable *table, TallyRect cells,
                        const TallyScatterSteps *steps, const void *context, void *scratch,
                        TallyTeam *team);
