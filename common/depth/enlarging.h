/* A pixel takes the mean of the 3 by 3 cells around it, by how near they are and how like it they
 * look. Shared by the CPU and the GPU. */
#pragma once

#include "common/depth/cells.h"

typedef struct {
  TallyGuide guide;
  int cell_size;
  TallyRect held; /* the rows of the grid that `cells` holds */
  const TallyDepthCell *cells;
  bool cells_on_gpu;
  float lowest, span;   /* what the cells' 0 to 1 stand for */
  TallySampleType type; /* of the result: TALLY_U8, TALLY_U16 or TALLY_F32 */
} TallyEnlarging;

typedef struct {
  TallyEnlarging plan;
  TallyRect pixels;
  const void *image; /* not read if a cell is one pixel */
  void *result;
} TallyEnlargingWork;

/* A quadratic B-spline, for the pixel `phase` of a cell, and the cell at an offset of −1 to 1. */
TALLY_INLINE float tally_cell_nearness(int phase, int cell_size, int offset) {
  const float place = ((float)phase + 0.5F) / (float)cell_size - 0.5F,
              toward = 0.5F + (float)offset * place;
  return offset == 0 ? 0.75F - place * place : 0.5F * toward * toward;
}

TALLY_INLINE TallyWeightedSum tally_add_cell(TallyWeightedSum total, TallyShade own, float nearness,
                                             TallyShade shade, float value) {
  const float strictness = 1.5F;
  return tally_add_weighted(
      total, nearness * tally_likeness(tally_shade_difference(own, shade, strictness, strictness)),
      value);
}

TALLY_INLINE void tally_store_enlarged(const TallyEnlargingWork *work, size_t at, float value) {
  const float share = tally_clampf(work->plan.lowest + work->plan.span * value, 0, 1);
  if (work->plan.type == TALLY_U16)
    ((uint16_t *)work->result)[at] = (uint16_t)tally_round_positive(share * UINT16_MAX);
  else if (work->plan.type == TALLY_U8)
    ((uint8_t *)work->result)[at] = (uint8_t)tally_round_positive(share * UINT8_MAX);
  else
    ((float *)work->result)[at] = share;
}

/* For pixel x,y, which looks like `own`. */
TALLY_INLINE float tally_enlarged_value(const TallyEnlarging *plan, TallyShade own, int x, int y) {
  const int size = plan->cell_size;
  TallyWeightedSum total = {0, 0};
  for (int down = -1; down <= 1; down++)
    for (int across = -1; across <= 1; across++) {
      const TallyDepthCell cell =
          plan->cells[tally_nearest_index(plan->held, x / size + across, y / size + down)];
      total = tally_add_cell(total, own,
                             tally_cell_nearness(x % size, size, across) *
                                 tally_cell_nearness(y % size, size, down),
                             tally_shade_of_cell(cell), cell.value);
    }
  return total.sum / total.weight;
}

TALLY_INLINE void tally_enlarge_at(const TallyEnlargingWork *work, int x, int y) {
  const TallyEnlarging *plan = &work->plan;
  const size_t at = tally_rect_index(work->pixels, x, y);
  if (plan->cell_size == 1) {
    tally_store_enlarged(work, at, plan->cells[tally_rect_index(plan->held, x, y)].value);
    return;
  }
  const TallyShade own = tally_shade_of_pixel(&plan->guide, work->image, at);
  tally_store_enlarged(work, at, tally_enlarged_value(plan, own, x, y));
}
