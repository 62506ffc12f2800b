/* A line, and the pixels beside it. Shared by the CPU and the GPU. */
#pragma once

#include "common/lines/hough.h"

enum { TALLY_DISTANCE_BITS = 12, TALLY_ONE_PIXEL = 1 << TALLY_DISTANCE_BITS };

/* x·normal_x + y·normal_y = rho, with a unit normal. */
typedef struct {
  double normal_x, normal_y, rho;
  TallyPeak peak;
} TallyLine;

TALLY_INLINE bool tally_line_is_steep(const TallyLine *line) {
  return fabs(line->normal_x) >= fabs(line->normal_y);
}

/* A line in fixed point, walked one row at a time if it is steep, else one column at a time. */
typedef struct {
  int64_t normal_x, normal_y, rho, middle;
  int64_t start, slope; /* of the other coordinate */
  int steps, orientation;
  bool steep;
} TallyWalk;

TALLY_INLINE int64_t tally_fixed(double value) {
  return (int64_t)rint(value * (1 << TALLY_RHO_BITS));
}

/* Positions along a line are taken from abreast of the image's centre, which keeps their squares
 * small. */
TALLY_INLINE double tally_line_middle(const TallyEdgePlan *plan, const TallyLine *line) {
  return 0.5 * (plan->height * line->normal_x - plan->width * line->normal_y);
}

TALLY_INLINE TallyWalk tally_walk_of(const TallyEdgePlan *plan, const TallyLine *line) {
  const bool steep = tally_line_is_steep(line);
  const double across = steep ? line->normal_x : line->normal_y,
               along = steep ? line->normal_y : line->normal_x;
  const TallyVector normal = {(float)line->normal_x, (float)line->normal_y};
  const TallyWalk walk = {tally_fixed(line->normal_x),
                          tally_fixed(line->normal_y),
                          tally_fixed(line->rho),
                          tally_fixed(tally_line_middle(plan, line)),
                          tally_fixed(line->rho / across + 0.5),
                          tally_fixed(-along / across),
                          steep ? plan->height : plan->width,
                          (int)tally_orientation(normal),
                          steep};
  return walk;
}

typedef struct {
  int x, y;
} TallyPlace;

/* The pixel that is `side` pixels across from the nearest at this step. */
TALLY_INLINE TallyPlace tally_place_beside(const TallyWalk *walk, int step, int side) {
  const int across = (int)((walk->start + step * walk->slope) >> TALLY_RHO_BITS) + side;
  const TallyPlace place = {walk->steep ? across : step, walk->steep ? step : across};
  return place;
}

/* The side that lies about this distance from the line. */
TALLY_INLINE int tally_side_at(const TallyWalk *walk, int distance) {
  const float normal = (float)(walk->steep ? walk->normal_x : walk->normal_y);
  return (int)rintf((float)distance * (1 << (TALLY_RHO_BITS - TALLY_DISTANCE_BITS)) / normal);
}

/* Of a pixel's site, or of its centre if that is 0. In TALLY_DISTANCE_BITS. */
TALLY_INLINE int64_t tally_distance_from(const TallyWalk *walk, TallyPlace place, uint32_t site) {
  const int shift = TALLY_RHO_BITS - TALLY_DISTANCE_BITS;
  const int64_t nudge =
      (tally_site_dx(site) * walk->normal_x + tally_site_dy(site) * walk->normal_y) >>
      TALLY_SUBPIXEL_BITS;
  return (place.x * walk->normal_x + place.y * walk->normal_y + nudge - walk->rho +
          (1 << (shift - 1))) >>
         shift;
}

/* In whole pixels from the line's middle. */
TALLY_INLINE int64_t tally_position_along(const TallyWalk *walk, TallyPlace place) {
  return (place.y * walk->normal_x - place.x * walk->normal_y - walk->middle +
          (1 << (TALLY_RHO_BITS - 1))) >>
         TALLY_RHO_BITS;
}

/* Some pixels across a line at one step. */
typedef struct {
  uint32_t sides; /* bit TALLY_MIDDLE_SIDE + i is for the pixel i from the middle one */
  int count, total_distance;
  bool crossed; /* by an edge that goes another way */
} TallyCrossing;

enum { TALLY_MIDDLE_SIDE = 15 };

/* The voters that lie the line's way, within `reach` of being `offset` from it. */
TALLY_INLINE TallyCrossing tally_crossing_at(const TallyHough *hough, TallyVoters voters,
                                             const TallyWalk *walk, int step, int offset,
                                             int reach) {
  /* A diagonal is √2 as wide along an axis, and rounding to pixels adds to that. */
  const int band = 3 * reach / (2 * TALLY_ONE_PIXEL) + 1, middle = tally_side_at(walk, offset);
  TallyCrossing crossing = {0, 0, 0, false};
  for (int side = -band; side <= band; side++) {
    const TallyPlace place = tally_place_beside(walk, step, middle + side);
    if (!tally_mask_has(&hough->edges, voters.mask, place.x, place.y))
      continue;
    const uint32_t site =
        voters.sites ? voters.sites[tally_pixel_at(&hough->edges, place.x, place.y)] : 0;
    const int distance = (int)tally_distance_from(walk, place, site);
    if (abs(distance - offset) > reach)
      continue;
    if (!tally_orientations_agree(tally_site_orientation(site), walk->orientation,
                                  hough->fit_window)) {
      crossing.crossed = true;
      continue;
    }
    crossing.sides |= 1U << (TALLY_MIDDLE_SIDE + side);
    crossing.count++;
    crossing.total_distance += distance;
  }
  return crossing;
}
