/* The `depth-average` stage: from the photograph and its maps to a grid of cells. */
#pragma once

#include "common/depth/averaging.h"
#include "common/depth/grid.h"

TallyGuide tally_guide_of(const TallyImageInfo *image);

/* The maps are floats of the image's size, or NULL. */
gboolean tally_average_cells(TallyCellGrid **grid, TallyJob *job, const TallyAveraging *plan,
                             TallySource *values, TallySource *strokes, TallySource *subject,
                             GError **error);

TallyAveragingWork tally_averaging_work(const TallyAveraging *plan, const TallyTile *tile);
