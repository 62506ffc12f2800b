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
  int32_t normal_x, normal_y; /* narrow, since a GPU multiplies those several times as fast */
  int64_t rho, middle;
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
  const TallyWalk walk = {(int32_t)tally_fixed(line->normal_x),
                          (int32_t)tally_fixed(line->normal_y),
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

TALLY_INLINE int64_t tally_along_normal(const TallyWalk *walk, int x, int y) {
  return (int64_t)x * walk->normal_x + (int64_t)y * walk->normal_y;
}

/* Of a pixel's centre, in TALLY_RHO_BITS. */
TALLY_INLINE int64_t tally_fine_distance(const TallyWalk *walk, TallyPlace place) {
  return tally_along_normal(walk, place.x, place.y) - walk->rho;
}

/* Of that pixel's site, or of its centre if that is 0. In TALLY_DISTANCE_BITS. */
TALLY_INLINE int64_t tally_site_distance(const TallyWalk *walk, int64_t fine, uint32_t site) {
  const int shift = TALLY_RHO_BITS - TALLY_DISTANCE_BITS;
  const int64_t nudge =
      tally_along_normal(walk, tally_site_dx(site), tally_site_dy(site)) >> TALLY_SUBPIXEL_BITS;
  return (fine + (1 << (shift - 1)) + nudge) >> shift;
}

/* In whole pixels from the line's middle. */
TALLY_INLINE int tally_position_along(const TallyWalk *walk, TallyPlace place) {
  return (int)((tally_along_normal(walk, place.y, -place.x) - walk->middle +
                (1 << (TALLY_RHO_BITS - 1))) >>
               TALLY_RHO_BITS);
}

/* Some pixels across a line at one step. */
typedef struct {
  uint32_t sides; /* bit TALLY_MIDDLE_SIDE + i is for the pixel i from the middle one */
  int count, total_distance;
  bool crossed; /* by an edge that goes another way */
} TallyCrossing;

enum { TALLY_MIDDLE_SIDE = 15 };

/* A bit for each of `count` pixels across the line, from `first` on. No load waits for another. */
TALLY_INLINE uint32_t tally_mask_across(const TallyEdgePlan *plan, const uint32_t *mask,
                                        const TallyWalk *walk, TallyPlace first, int count) {
  if (walk->steep) {
    const uint32_t *row = mask + tally_word_at(plan, 0, first.y);
    const unsigned left = first.x >> 5, right = left + 1, pitch = plan->mask_pitch;
    const uint64_t low = left < pitch ? row[left] : 0, high = right < pitch ? row[right] : 0;
    return (uint32_t)((high << 32 | low) >> (first.x & 31)) & ((1U << count) - 1);
  }
  const uint32_t *column = mask + tally_word_at(plan, first.x, 0);
  uint32_t bits = 0;
  TALLY_UNROLL
  for (int i = 0; i < count; i++) {
    const unsigned y = first.y + i;
    const uint32_t word = y < (unsigned)plan->height ? column[y * plan->mask_pitch] : 0;
    bits |= (word >> (first.x & 31) & 1) << i;
  }
  return bits;
}

/* The pixels on each side that can be within a reach. A diagonal is √2 as wide along an axis, and
 * rounding to pixels adds to that. */
#define TALLY_BAND(reach) (3 * (reach) / (2 * TALLY_ONE_PIXEL) + 1)

enum { TALLY_MOST_REACH = 2 * TALLY_ONE_PIXEL };

/* A CPU skips the pixels that are absent. Some lane of a warp has each, so a GPU does better to
 * work them all out, side by side and without branches. */
#ifdef __CUDACC__
#define TALLY_SKIPS_ABSENT false
#else
#define TALLY_SKIPS_ABSENT true
#endif

/* The voters that lie the line's way, within `reach` of being `offset` from it. */
TALLY_INLINE TallyCrossing tally_crossing_at(const TallyHough *hough, TallyVoters voters,
                                             const TallyWalk *walk, int step, int offset,
                                             int reach) {
  const TallyEdgePlan *plan = &hough->edges;
  const int band = TALLY_BAND(reach), count = 2 * band + 1,
            first_side = tally_side_at(walk, offset) - band;
  const TallyPlace first = tally_place_beside(walk, step, first_side);
  const uint32_t present = tally_mask_across(plan, voters.mask, walk, first, count);
  TallyCrossing crossing = {0, 0, 0, false};
  if (!present)
    return crossing;
  /* All are loaded before any is used, so that a GPU waits for its memory once. The first pixel
   * may be outside the picture, where the index wraps around. */
  uint32_t sites[2 * TALLY_BAND(TALLY_MOST_REACH) + 1];
  const uint32_t first_index = (uint32_t)tally_pixel_at(plan, first.x, first.y),
                 stride = walk->steep ? 1 : plan->width;
  TALLY_UNROLL
  for (int i = 0; i < count; i++)
    sites[i] = voters.sites && (present >> i & 1) ? voters.sites[first_index + i * stride] : 0;
  const int64_t fine = tally_fine_distance(walk, first),
                per_side = walk->steep ? walk->normal_x : walk->normal_y;
  TALLY_UNROLL
  for (int i = 0; i < count; i++) {
    if (TALLY_SKIPS_ABSENT && !(present >> i & 1))
      continue;
    const int distance = (int)tally_site_distance(walk, fine + i * per_side, sites[i]);
    const uint32_t is_near = present >> i & (uint32_t)(abs(distance - offset) <= reach),
                   agrees = tally_orientations_agree(tally_site_orientation(sites[i]),
                                                     walk->orientation, hough->fit_window),
                   counts = is_near & agrees;
    crossing.crossed |= is_near & ~agrees;
    crossing.sides |= counts << (TALLY_MIDDLE_SIDE - band + i);
    crossing.count += (int)counts;
    crossing.total_distance += counts ? distance : 0;
  }
  return crossing;
}
