/* Strokes become a few seeds, and each cell takes the plane that best fits those that are near it
 * in place and colour. Shared by the CPU and the GPU. */
#pragma once

#include "common/depth/cells.h"

enum { TALLY_SIDES = 2 }; /* off the subject, and on it */

/* The mean of the painted cells in one patch of the grid, on one side. */
typedef struct {
  float x, y;
  TallyShade shade;
  float side, value;
  float cells; /* how many there are */
} TallySeed;

typedef struct {
  int patch_size;
  TallyRect patches, pixels;
  const TallyDepthCell *given;
  TallySeed *seeds; /* one for each side of each patch */
} TallySeedingWork;

TALLY_INLINE TallySeed tally_seed_of_cell(TallyDepthCell cell, int x, int y) {
  const TallySeed seed = {
      (float)x,   (float)y, tally_shade_of_cell(cell), (float)tally_is_on_subject(cell),
      cell.value, 1};
  return seed;
}

/* A running mean, so that paint of one grey gives exactly that grey. */
TALLY_INLINE TallySeed tally_merge_seed(TallySeed mean, TallySeed one) {
  mean.cells += 1;
  mean.x += (one.x - mean.x) / mean.cells;
  mean.y += (one.y - mean.y) / mean.cells;
  mean.shade.luma += (one.shade.luma - mean.shade.luma) / mean.cells;
  mean.shade.blue += (one.shade.blue - mean.shade.blue) / mean.cells;
  mean.shade.red += (one.shade.red - mean.shade.red) / mean.cells;
  mean.value += (one.value - mean.value) / mean.cells;
  return mean;
}

TALLY_INLINE void tally_seed_patch(const TallySeedingWork *work, int column, int row) {
  const int size = work->patch_size;
  const TallyRect whole = {column * size, row * size, size, size},
                  patch = tally_rect_intersect(whole, work->pixels);
  for (int side = 0; side < TALLY_SIDES; side++) {
    TallySeed seed = {0, 0, {0, 0, 0}, (float)side, 0, 0};
    for (int y = patch.y; y < patch.y + patch.height; y++)
      for (int x = patch.x; x < patch.x + patch.width; x++) {
        const TallyDepthCell cell = work->given[tally_rect_index(work->pixels, x, y)];
        if (tally_is_known(cell.value) && (int)tally_is_on_subject(cell) == side)
          seed = tally_merge_seed(seed, tally_seed_of_cell(cell, x, y));
      }
    work->seeds[tally_rect_index(work->patches, column, row) * TALLY_SIDES + side] = seed;
  }
}

typedef struct {
  const TallySeed *seeds;
  int count;
  float per_cell;        /* a cell's share of the grid's longer side */
  float lowest, highest; /* of the seeds' values */
} TallySpreading;

typedef struct {
  TallySpreading plan;
  TallyRect cells;
  TallyRect part; /* of them, that one launch does */
  const TallyDepthCell *given;
  TallyDepthCell *result;
} TallySpreadingWork;

/* Weighted sums over the seeds, of their offsets x and y from a cell and their values v. */
typedef enum {
  TALLY_SUM_1,
  TALLY_SUM_X,
  TALLY_SUM_Y,
  TALLY_SUM_V,
  TALLY_SUM_XX,
  TALLY_SUM_XY,
  TALLY_SUM_YY,
  TALLY_SUM_XV,
  TALLY_SUM_YV,
  TALLY_PLANE_SUMS
} TallyPlaneSum;

/* Successive sums lie `stride` apart. */
TALLY_INLINE void tally_add_seed(float *sums, size_t stride, float per_cell, TallySeed own,
                                 TallySeed seed) {
  /* Distances are squared, and in units of the longer side. */
  const float per_luma = 0.15F, per_chroma = 0.4F, across_sides = 16, least = 1e-3F;
  const float x = (seed.x - own.x) * per_cell, y = (seed.y - own.y) * per_cell,
              luma = seed.shade.luma - own.shade.luma, blue = seed.shade.blue - own.shade.blue,
              red = seed.shade.red - own.shade.red;
  const float nearness =
      1 / (x * x + y * y + per_luma * luma * luma + per_chroma * (blue * blue + red * red) +
           across_sides * fabsf(seed.side - own.side) + least);
  const float weight = nearness * nearness * nearness, by_x = weight * x, by_y = weight * y;
  sums[TALLY_SUM_1 * stride] += weight;
  sums[TALLY_SUM_X * stride] += by_x;
  sums[TALLY_SUM_Y * stride] += by_y;
  sums[TALLY_SUM_V * stride] += weight * seed.value;
  sums[TALLY_SUM_XX * stride] += by_x * x;
  sums[TALLY_SUM_XY * stride] += by_x * y;
  sums[TALLY_SUM_YY * stride] += by_y * y;
  sums[TALLY_SUM_XV * stride] += by_x * seed.value;
  sums[TALLY_SUM_YV * stride] += by_y * seed.value;
}

/* Least squares, with a plane that stays level where the seeds say little about its slope. */
TALLY_INLINE float tally_plane_at_cell(const float *sums, size_t stride) {
  const float stiffness = 2e-3F, each = 1 / sums[TALLY_SUM_1 * stride];
  const float x = sums[TALLY_SUM_X * stride] * each, y = sums[TALLY_SUM_Y * stride] * each,
              value = sums[TALLY_SUM_V * stride] * each;
  const float xx = sums[TALLY_SUM_XX * stride] * each - x * x + stiffness,
              xy = sums[TALLY_SUM_XY * stride] * each - x * y,
              yy = sums[TALLY_SUM_YY * stride] * each - y * y + stiffness,
              xv = sums[TALLY_SUM_XV * stride] * each - x * value,
              yv = sums[TALLY_SUM_YV * stride] * each - y * value;
  return value - (x * (yy * xv - xy * yv) + y * (xx * yv - xy * xv)) / (xx * yy - xy * xy);
}

/* Paint stays as it is. */
TALLY_INLINE TallyDepthCell tally_spread_into(const TallySpreading *plan, TallyDepthCell cell,
                                              const float *sums, size_t stride) {
  if (!tally_is_known(cell.value))
    cell.value = tally_clampf(tally_plane_at_cell(sums, stride), plan->lowest, plan->highest);
  return cell;
}

TALLY_INLINE void tally_spread_at(const TallySpreadingWork *work, int x, int y) {
  const size_t at = tally_rect_index(work->cells, x, y);
  const TallySeed own = tally_seed_of_cell(work->given[at], x, y);
  float sums[TALLY_PLANE_SUMS] = {0};
  for (int i = 0; !tally_is_known(own.value) && i < work->plan.count; i++)
    tally_add_seed(sums, 1, work->plan.per_cell, own, work->plan.seeds[i]);
  work->result[at] = tally_spread_into(&work->plan, work->given[at], sums, 1);
}
