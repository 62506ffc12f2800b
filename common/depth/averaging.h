/* A cell as the mean of its pixels. Shared by the CPU and the GPU. */
#pragma once

#include "common/depth/cells.h"

enum { TALLY_DEPTH_IMAGE, TALLY_DEPTH_VALUES, TALLY_DEPTH_STROKES, TALLY_DEPTH_SUBJECT };

typedef struct {
  TallyGuide guide;
  int cell_size;
  TallyMapScale value_scale, stroke_scale, subject_scale;
} TallyAveraging;

/* A tile. Each map may be NULL. */
typedef struct {
  TallyAveraging plan;
  TallyRect cells, pixels;
  const void *image;
  const float *values, *strokes, *subject;
  TallyDepthCell *result;
} TallyAveragingWork;

/* NaN if no pixel of `square` has a value. */
TALLY_INLINE float tally_mean_share(const float *map, TallyMapScale scale, TallyRect pixels,
                                    TallyRect square) {
  TallyWeightedSum total = {0, 0};
  for (int y = square.y; map && y < square.y + square.height; y++) {
    const float *row = map + tally_rect_index(pixels, square.x, y);
    for (int x = 0; x < square.width; x++)
      if (tally_is_known(row[x]))
        total = tally_add_weighted(total, 1, tally_map_share(scale, row[x]));
  }
  return total.weight > 0 ? total.sum / total.weight : NAN;
}

TALLY_INLINE void tally_average_cell(const TallyAveragingWork *work, int column, int row) {
  const TallyAveraging *plan = &work->plan;
  const TallyGuide *guide = &plan->guide;
  const int size = plan->cell_size;
  const TallyRect whole = {column * size, row * size, size, size},
                  square = tally_rect_intersect(whole, work->pixels);
  int red = 0, green = 0, blue = 0;
  for (int y = square.y; y < square.y + square.height; y++) {
    const size_t first = tally_rect_index(work->pixels, square.x, y);
    for (size_t at = first; at < first + square.width; at++) {
      red += tally_guide_sample(guide, work->image, at, guide->red);
      green += tally_guide_sample(guide, work->image, at, guide->green);
      blue += tally_guide_sample(guide, work->image, at, guide->blue);
    }
  }
  const float each = 1 / (float)(square.width * square.height),
              paint = tally_mean_share(work->strokes, plan->stroke_scale, work->pixels, square),
              subject = tally_mean_share(work->subject, plan->subject_scale, work->pixels, square);
  const TallyDepthCell cell = {
      (uint8_t)tally_round_positive((float)red * each),
      (uint8_t)tally_round_positive((float)green * each),
      (uint8_t)tally_round_positive((float)blue * each),
      (uint8_t)tally_round_positive(tally_clampf(subject, 0, 1) * UINT8_MAX),
      tally_is_known(paint)
          ? paint
          : tally_mean_share(work->values, plan->value_scale, work->pixels, square)};
  work->result[tally_rect_index(work->cells, column, row)] = cell;
}
