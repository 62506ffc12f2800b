/* Cuts a stage into tiles that fit the memory budget and take a moment each. */
#pragma once

#include "common/stage.h"

typedef struct {
  const TallyStage *stage;
  int width, height; /* of a whole tile, in cells */
  gint64 columns, count;
  int threads; /* as many of those on offer as the budget has room for */
} TallyTiling;

/* Fails, naming the memory needed, if not even the smallest sensible tile fits `budget` bytes. */
gboolean tally_tiling_plan(TallyTiling *tiling, const TallyStage *stage, size_t budget, int threads,
                           GError **error);

/* Tiles of a given size, whatever they cost. */
void tally_tiling_force(TallyTiling *tiling, int width, int height);

/* The tile's rectangles, with no buffers yet. Tiles run left to right, then down. */
TallyTile tally_tiling_tile(const TallyTiling *tiling, gint64 index);

/* Fails with the figures unless `needed` bytes are within `budget`. */
gboolean tally_check_memory(double needed, size_t budget, GError **error);
