/* The `depth-seeds` and `depth-spread` stages: from painted cells to all of them. */
#pragma once

#include "common/depth/grid.h"
#include "common/depth/spreading.h"

/* Fails if no cell is painted. */
gboolean tally_spread_strokes(TallyCellGrid **grid, TallyJob *job, gboolean has_subject,
                              GError **error);

TallySeedingWork tally_seeding_work(const int *patch_size, const TallyTile *tile);
TallySpreadingWork tally_spreading_work(const TallySpreading *plan, const TallyTile *tile);
