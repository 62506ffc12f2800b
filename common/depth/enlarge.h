/* A finished grid at the photograph's size: as a source, or by the `depth-enlarge` stage. */
#pragma once

#include "common/depth/enlarging.h"
#include "common/depth/grid.h"

/* One band of floats from 0 to 1. */
typedef struct {
  TallySource source;
  TallySource *image; /* borrowed */
  TallyCellGrid *grid;
  TallyEnlarging plan;
  int threads;
} TallyEnlargedMap;

/* Takes the grid, whose values from 0 to 1 stand for `lowest` to `highest`. */
TallySource *tally_enlarged_map_new(const TallyJob *job, TallyCellGrid *grid, int cell_size,
                                    float lowest, float highest);

/* Writes the job's region of such a source in 8 or 16 bits. */
gboolean tally_write_enlarged_map(TallyJob *job, const TallySource *source, TallySampleType type,
                                  TallySink *sink, GError **error);

TallyEnlargingWork tally_enlarging_work(const TallyEnlarging *plan, const TallyTile *tile);
