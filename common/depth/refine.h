/* The `depth-refine` stage: rounds over a grid of cells. */
#pragma once

#include "common/depth/grid.h"
#include "common/depth/rounds.h"

/* Every value is known afterwards: what no round reaches is 0. */
gboolean tally_refine_cells(TallyCellGrid **grid, TallyJob *job, const TallyRefining *plan,
                            GError **error);

/* How far a pixel is felt once the refined cells are enlarged, in pixels. */
int tally_refined_reach(const TallyRefining *plan, int cell_size);

/* The bytes that a tile's planes take. */
size_t tally_refining_scratch(const TallyRefining *plan, const TallyTile *tile);

/* Has a backend do each of a tile's passes in turn. */
typedef void (*TallyPassRunner)(void *backend, const TallyRefiningWork *work, TallyPass pass);
void tally_run_passes(const TallyRefining *plan, const TallyTile *tile, void *scratch,
                      TallyPassRunner run, void *backend);
