/* The last pass of a warp, shared by the CPU and the GPU. A cell shows what has landed on it, and a
 * hole what its rays meet. Those stride over blocks of cells where nothing has landed. */
#pragma once

#include "common/warp/landing.h"

enum { TALLY_WARP_STRIDE = 16 }; /* in steps; also a block's side */

TALLY_INLINE bool tally_has_long_rays(const TallyWarp *plan) {
  return plan->fill_reach > 2 * TALLY_WARP_STRIDE;
}

/* A stride that keeps to its row needs no taller block. */
TALLY_INLINE int tally_block_rows(const TallyWarp *plan) {
  return plan->sideways ? 1 : (int)TALLY_WARP_STRIDE;
}

TALLY_INLINE TallyRect tally_landing_blocks(const TallyWarp *plan, TallyRect cells) {
  const TallyRect blocks = {0, 0, tally_divide_up(cells.width, TALLY_WARP_STRIDE),
                            tally_divide_up(cells.height, tally_block_rows(plan))};
  return blocks;
}

TALLY_INLINE void tally_mark_occupied(const TallyWarp *plan, const TallyLanding *landing,
                                      int index) {
  const TallyRect block =
      tally_block_of(landing->rect, TALLY_WARP_STRIDE, tally_block_rows(plan), index);
  uint32_t any = 0;
  for (int y = block.y; y < block.y + block.height && !any; y++)
    for (int x = block.x; x < block.x + block.width; x++)
      any |= landing->nearest[tally_rect_index(landing->rect, x, y)];
  landing->occupied[index] = any != 0;
}

/* From a hole, by up to a pixel a step along each axis. */
typedef struct {
  int x, y;
  float dx, dy;
} TallyFillingRay;

/* Counted from the corner of the landing's cells. */
TALLY_INLINE TallyWarpSteps tally_along_ray(TallyFillingRay ray, int step) {
  const TallyWarpSteps place = {ray.x + (int)rintf(ray.dx * (float)step),
                                ray.y + (int)rintf(ray.dy * (float)step)};
  return place;
}

TALLY_INLINE bool tally_is_in_landing(const TallyLanding *landing, TallyWarpSteps place) {
  return (unsigned)place.x < (unsigned)landing->rect.width &&
         (unsigned)place.y < (unsigned)landing->rect.height;
}

/* Its cells lie in the box between its ends, which meets at most two blocks each way. */
TALLY_INLINE bool tally_stride_is_empty(const TallyWarp *plan, const TallyLanding *landing,
                                        TallyFillingRay ray, int first) {
  const TallyWarpSteps from = tally_along_ray(ray, first),
                       to = tally_along_ray(ray, first + TALLY_WARP_STRIDE - 1);
  if (!tally_is_in_landing(landing, to))
    return false;
  const size_t across = tally_divide_up(landing->rect.width, TALLY_WARP_STRIDE),
               left = (unsigned)from.x / TALLY_WARP_STRIDE,
               right = (unsigned)to.x / TALLY_WARP_STRIDE;
  const uint8_t *one = landing->occupied +
                       across * (plan->sideways ? from.y : from.y / TALLY_WARP_STRIDE),
                *other =
                    landing->occupied + across * (plan->sideways ? to.y : to.y / TALLY_WARP_STRIDE);
  return !(one[left] | one[right] | other[left] | other[right]);
}

/* The first cell in reach on which anything has landed. */
TALLY_INLINE bool tally_follow_ray(const TallyWarp *plan, const TallyLanding *landing,
                                   TallyFillingRay ray, size_t *cell) {
  for (int first = 1; first <= plan->fill_reach; first += TALLY_WARP_STRIDE) {
    if (landing->occupied && tally_stride_is_empty(plan, landing, ray, first))
      continue;
    const int last = tally_min(first + TALLY_WARP_STRIDE - 1, plan->fill_reach);
    for (int step = first; step <= last; step++) {
      const TallyWarpSteps place = tally_along_ray(ray, step);
      if (!tally_is_in_landing(landing, place))
        return false;
      *cell = (size_t)place.y * landing->rect.width + place.x;
      if (landing->nearest[*cell] != 0)
        return true;
    }
  }
  return false;
}

/* The farthest of the first cells met on rays: along the shift, or for a flow along both axes. */
TALLY_INLINE bool tally_find_filler(const TallyWarp *plan, const TallyLanding *landing, bool flows,
                                    int x, int y, size_t *filler) {
  const float longer =
      fabsf(plan->shift_x) > fabsf(plan->shift_y) ? fabsf(plan->shift_x) : fabsf(plan->shift_y);
  uint32_t farthest = UINT32_MAX;
  for (int way = 0; way < (flows ? 4 : 2); way++) {
    const float sign = way & 1 ? -1.0F : 1.0F;
    const float dx = flows || longer == 0 ? (float)(way < 2) : plan->shift_x / longer,
                dy = flows || longer == 0 ? (float)(way >= 2) : plan->shift_y / longer;
    const TallyFillingRay ray = {x - landing->rect.x, y - landing->rect.y, sign * dx, sign * dy};
    size_t cell;
    if (tally_follow_ray(plan, landing, ray, &cell) && landing->nearest[cell] < farthest) {
      farthest = landing->nearest[cell];
      *filler = cell;
    }
  }
  return farthest != UINT32_MAX;
}

TALLY_INLINE void tally_show_warped(const TallyWarp *plan, const TallyWarpFrame *frame,
                                    const TallyLanding *landing, int x, int y) {
  size_t cell = tally_rect_index(landing->rect, x, y);
  float covered = 0;
  /* A hole with nothing in reach keeps the picture's own pixel, and is never black. */
  TallyLight light =
      landing->nearest[cell] || tally_find_filler(plan, landing, frame->flows != NULL, x, y, &cell)
          ? tally_landed(plan, landing, cell, &covered)
          : tally_decode(&plan->coding, frame->image, tally_rect_index(frame->pixels, x, y));
  /* A stretched surface covers its cells thinly, and should stay opaque. */
  if (plan->fill_reach == 0)
    light = tally_mix(light, tally_clampf(covered * 1.5F, 0, 1), light, 0);
  tally_encode(&plan->result_coding, frame->result, tally_rect_index(frame->cells, x, y), light);
}
