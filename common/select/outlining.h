/* A cell takes the verdict of the patches around it that look like it. Shared by the CPU and the
 * GPU. */
#pragma once

#include "common/depth/enlarging.h"

typedef struct {
  TallyEnlarging patches; /* as a grid to enlarge */
  int cell_size;
  float gain; /* on a verdict's distance from one half */
} TallyOutlining;

/* A tile. */
typedef struct {
  TallyOutlining plan;
  TallyRect cells;
  const TallyDepthCell *given;
  TallyDepthCell *result;
} TallyOutliningWork;

TALLY_INLINE void tally_outline_at(const TallyOutliningWork *work, int x, int y) {
  const size_t at = tally_rect_index(work->cells, x, y);
  const int size = work->plan.cell_size;
  TallyDepthCell cell = work->given[at];
  const float share = tally_enlarged_value(&work->plan.patches, tally_shade_of_cell(cell),
                                           x * size + size / 2, y * size + size / 2);
  cell.value = tally_clampf(0.5F + work->plan.gain * (share - 0.5F), 0, 1);
  work->result[at] = cell;
}
