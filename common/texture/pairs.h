/* The `pairs` stage: counts a tile's pairs into directed matrices.
 *
 * A tile owns the pairs whose first pixel is one of its cells. Its result is 32-bit counts by
 * region, offset, first level and second level. The third input, if there is one, is each pixel's
 * region as 16 bits. A stack's slices lie one below another, so a pair that leads to another slice
 * is one with a long way down. */
#pragma once

#include "common/engine/stage.h"
#include "common/texture/formulas.h"
#include "common/texture/levels.h"

typedef struct {
  TallyQuantizer quantizer;
  gboolean unpadded; /* nothing follows the image's last pixel, which lies in the caller's array */
  int regions;
  int slice_rows;
  int offset_count;
  TallyOffset offsets[TALLY_MAX_OFFSETS];
  int dy_in_slice[TALLY_MAX_OFFSETS]; /* an offset's dy, less whole slices that it means to pass */
} TallyPairPlan;

/* The number of counts in a result. */
size_t tally_pair_counts(const TallyPairPlan *plan);

/* The cells whose neighbour at `offset` is inside the image. */
TallyRect tally_pair_starts(const TallyTile *tile, TallyOffset offset);

typedef struct {
  const TallyPairPlan *plan;
  uint64_t *totals;
} TallyPairCollector;

/* A stage that adds each tile's counts to the totals. The caller sets its inputs and area. */
TallyStage tally_pair_stage(TallyPairCollector *collector);
