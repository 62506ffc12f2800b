/* Cuts a stage into tiles that fit the memory budget and take a moment each. */
#pragma once

#include "common/base/memory.h"
#include "common/engine/stage.h"

typedef struct {
  const TallyStage *stage;
  int width, height; /* of a whole tile, in cells */
  int threads;       /* as many of those on offer as the budget has room for */
} TallyTiling;

/* Fails, naming the memory needed, if not even the smallest sensible tile fits `budget` bytes. */
gboolean tally_tiling_plan(TallyTiling *tiling, const TallyStage *stage, size_t budget, int threads,
                           GError **error);

/* Tiles of a given size, whatever they cost. */
void tally_tiling_force(TallyTiling *tiling, int width, int height);

/* Halves the tiles that are still to come. FALSE if smaller ones would save too little. */
gboolean tally_tiling_shrink(TallyTiling *tiling);

/* The tile after these cells, or after none the first, with no buffers yet. Tiles run left to
 * right, then down, and the one after the last is empty. */
TallyTile tally_tiling_next(const TallyTiling *tiling, TallyRect cells);
