/* The straight steps in a picture, any of which may be a side of a sheet. */
#pragma once

#include "common/straighten/sheet-picture.h"

/* A line is followed this far each way from its origin, which is more than half a diagonal. */
enum { TALLY_SIDE_REACH = 384, TALLY_MOST_SIDES = 100 };

typedef struct {
  TallyRay ray;
  gboolean is_rim; /* of the picture, which may cut a sheet off */
  /* The running sum, pixel by pixel, of how clearly a step shows there, from 0 to 1. */
  float sums[2 * TALLY_SIDE_REACH + 1];
} TallySide;

/* Adds at most TALLY_MOST_SIDES to a list of TallySide. */
gboolean tally_find_sides(const TallySheetPicture *picture, TallyList *sides, GError **error);

/* The sum between two places along it, in either order. */
static inline double tally_side_support(const TallySide *side, double from, double to) {
  const int last = 2 * TALLY_SIDE_REACH;
  return fabsf(side->sums[tally_clamp((int)(to + TALLY_SIDE_REACH), 0, last)] -
               side->sums[tally_clamp((int)(from + TALLY_SIDE_REACH), 0, last)]);
}
