/* tally_find_hidden() for neighbours in a row at once, compiled by simd.c for each instruction set.
 * Their rays are parallel, so each step of one is a single load. */
#pragma once

#include "common/lens/hidden.h"

enum { SEARCHED_PIXELS = 4 * TALLY_LANES }; /* which divide a block's row */

typedef int16_t Blurs __attribute__((vector_size(sizeof(int16_t) * SEARCHED_PIXELS)));

typedef struct {
  Blurs found; /* -1 or 0 */
  Blurs dx, dy;
} HiddenPlaces;

TALLY_INLINE Blurs blurs_from(const TallyBlurs *blurs, int x, int y) {
  const TallyRect rect = blurs->rect;
  const int16_t *row = blurs->snapped + tally_nearest_index(rect, rect.x, y);
  const int column = x - rect.x;
  Blurs values = {0};
  if (column >= 0 && column + SEARCHED_PIXELS <= rect.width)
    memcpy(&values, row + column, sizeof values);
  else if (column + SEARCHED_PIXELS <= 0 || column >= rect.width)
    values += row[column < 0 ? 0 : rect.width - 1];
  else
    for (int i = 0; i < SEARCHED_PIXELS; i++)
      values[i] = row[tally_clamp(column + i, 0, rect.width - 1)];
  return values;
}

TALLY_INLINE Blurs choose(Blurs when, Blurs then, Blurs otherwise) {
  return (when & then) | (~when & otherwise);
}

TALLY_INLINE bool any_of(Blurs truths) {
  uint64_t words[TALLY_LANES], any = 0;
  memcpy(words, &truths, sizeof words);
  for (int i = 0; i < TALLY_LANES; i++)
    any |= words[i];
  return any != 0;
}

/* FALSE if none hides anything. `x` is a multiple of their count from the left of the blurs. */
static bool find_hidden_places(const TallyBlurs *given, int lowest_blur, int x, int y,
                               HiddenPlaces *result) {
  const TallyBlurs blurs = *given;
  const int16_t lowest = (int16_t)tally_blur_floor(&blurs, lowest_blur, x, y);
  const Blurs own = blurs_from(&blurs, x, y) - TALLY_HIDING_MARGIN;
  HiddenPlaces places = {0};
  for (int distance = 1;; distance = tally_next_distance(distance)) {
    const Blurs limit = own - (int16_t)(TALLY_HIDING_SLOPE * distance);
    if (!any_of((limit > lowest) & ~places.found))
      break;
    Blurs farthest = choose(places.found, (Blurs){0} + INT16_MIN, limit);
    TALLY_UNROLL
    for (int ray = 0; ray < TALLY_HIDING_RAYS; ray++) {
      const TallyRayStep step = tally_ray_step(ray, distance);
      const Blurs there = blurs_from(&blurs, x + step.dx, y + step.dy), further = there < farthest;
      farthest = choose(further, there, farthest);
      places.found |= further;
      places.dx = choose(further, (Blurs){0} + (int16_t)step.dx, places.dx);
      places.dy = choose(further, (Blurs){0} + (int16_t)step.dy, places.dy);
    }
  }
  *result = places;
  return any_of(places.found);
}
