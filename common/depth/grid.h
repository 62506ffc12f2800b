/* A whole grid of cells, kept where the job's image is: on the host or on a GPU. */
#pragma once

#include "common/depth/cells.h"
#include "common/engine/job.h"

typedef struct {
  TallyRect bounds;
  TallyDepthCell *cells;
  TallySource *source;   /* whose pixels are the cells */
  TallyAccelerator *gpu; /* or NULL */
  int ordinal;
} TallyCellGrid;

/* Runs a stage that has all but its result and output, and puts its cells in place of `*grid`,
 * which may be NULL or the stage's input. */
gboolean tally_cell_grid_compute(TallyCellGrid **grid, TallyJob *job, TallyStage stage,
                                 GError **error);

/* The grid lasts until this is freed too. */
TallyCellGrid *tally_cell_grid_share(TallyCellGrid *grid);
void tally_cell_grid_free(TallyCellGrid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TallyCellGrid, tally_cell_grid_free)
