/* Votes, peaks and line fits, shared by the CPU and the GPU.
 *
 * Peaks are taken strongest first. Each is refitted, claims the pixels along it and takes their
 * votes back, so a later peak counts only if enough of its own votes are left. */
#pragma once

#include "common/edges/edges.h"

enum {
  TALLY_RHO_BITS = 30,
  TALLY_FITS = 4,
  TALLY_CHANCE_ROWS = 24, /* on each side of a peak, which show what chance gives there */
  TALLY_DISTANCE_BITS = 12,
  TALLY_FIT_REACH = 2 << TALLY_DISTANCE_BITS,
  TALLY_CLAIM_REACH = 5 << (TALLY_DISTANCE_BITS - 1),
  TALLY_SEGMENT_REACH = 5 << (TALLY_DISTANCE_BITS - 2),
  TALLY_BAND = 5,          /* pixels to each side along an axis that hold all of those */
  TALLY_THICK_STROKE = 12, /* without Canny, a line also claims this far through solid ink */
};

typedef struct {
  int64_t cosine, sine; /* over the rho step, in TALLY_RHO_BITS */
  double normal_x, normal_y;
  int first_row, rows; /* that the image can reach */
  int orientation;
  float aliasing; /* how far above the mean the pixel grid can fill a row by itself */
} TallyAngle;

typedef struct {
  TallyEdgePlan edges;
  int angle_count, rows, offset;
  double rho_step;
  int vote_window, fit_window; /* in orientations; half of TALLY_ORIENTATIONS admits all */
  int min_votes;               /* 0 for automatic */
  float significance; /* −ln of the chance that an automatic threshold allows each cell */
  int max_lines;
  bool refine;
  const TallyAngle *angles;
} TallyHough;

typedef struct {
  uint32_t x_and_orientation; /* the orientation is the top byte */
  uint32_t y;
} TallyPoint;

TALLY_INLINE TallyPoint tally_point(const TallyEdgePlan *plan, const uint32_t *sites, int x,
                                    int y) {
  const TallyPoint point = {
      (uint32_t)x |
          (sites ? (uint32_t)tally_site_orientation(sites[tally_pixel_at(plan, x, y)]) << 24 : 0),
      (uint32_t)y};
  return point;
}

TALLY_INLINE bool tally_orientations_agree(int a, int b, int window) {
  return ((a - b + window) & (TALLY_ORIENTATIONS - 1)) <= 2 * window;
}

TALLY_INLINE bool tally_votes_at(const TallyHough *hough, const TallyAngle *angle,
                                 TallyPoint point) {
  return tally_orientations_agree((int)(point.x_and_orientation >> 24), angle->orientation,
                                  hough->vote_window);
}

TALLY_INLINE int64_t tally_row_bias(int offset) {
  return (int64_t)offset * (1 << TALLY_RHO_BITS) + (1 << (TALLY_RHO_BITS - 1));
}

TALLY_INLINE int tally_row_of(int64_t cosine, int64_t sine, int64_t bias, TallyPoint point) {
  return (int)(((point.x_and_orientation & 0xFFFFFF) * cosine + point.y * sine + bias) >>
               TALLY_RHO_BITS);
}

/* The accumulator is kept angle by angle. */
TALLY_INLINE size_t tally_cell_at(const TallyHough *hough, int angle, int row) {
  return (size_t)angle * hough->rows + row;
}

TALLY_INLINE size_t tally_accumulator_cells(const TallyHough *hough) {
  return tally_cell_at(hough, hough->angle_count, 0);
}

TALLY_INLINE size_t tally_cell_for(const TallyHough *hough, int angle, TallyPoint point) {
  const TallyAngle *at = &hough->angles[angle];
  return tally_cell_at(hough, angle,
                       tally_row_of(at->cosine, at->sine, tally_row_bias(hough->offset), point));
}

typedef struct {
  uint32_t votes, needed;
  int angle, row;
} TallyPeak;

/* No two peaks are neighbours. */
TALLY_INLINE size_t tally_most_peaks(const TallyHough *hough) {
  return (size_t)tally_divide_up(hough->angle_count, 2) * tally_divide_up(hough->rows, 2);
}

TALLY_INLINE bool tally_peak_precedes(const TallyPeak *a, const TallyPeak *b) {
  return a->votes != b->votes   ? a->votes > b->votes
         : a->angle != b->angle ? a->angle < b->angle
                                : a->row < b->row;
}

/* By Bernstein's inequality, chance seldom gives more than this where it gives `expected` on
 * average. */
TALLY_INLINE uint32_t tally_votes_beyond_chance(const TallyHough *hough, float expected) {
  const float third = hough->significance / 3;
  return (uint32_t)(expected + third + sqrtf(third * third + 2 * hough->significance * expected)) +
         1;
}

TALLY_INLINE float tally_mean_votes(const uint32_t *column, const TallyAngle *angle, int first,
                                    int end) {
  uint64_t total = 0;
  first = tally_max(first, angle->first_row);
  end = tally_min(end, angle->first_row + angle->rows);
  for (int row = first; row < end; row++)
    total += column[row];
  return end > first ? (float)total / (float)(end - first) : 0;
}

/* The parallel lines beside a peak have its length, and cross the same text or foliage. */
TALLY_INLINE uint32_t tally_votes_needed(const TallyHough *hough, const uint32_t *accumulator,
                                         int angle, int row) {
  if (hough->min_votes)
    return (uint32_t)hough->min_votes;
  const uint32_t *column = accumulator + tally_cell_at(hough, angle, 0);
  const TallyAngle *at = &hough->angles[angle];
  const float before = tally_mean_votes(column, at, row - 2 - TALLY_CHANCE_ROWS, row - 2);
  const float after = tally_mean_votes(column, at, row + 3, row + 3 + TALLY_CHANCE_ROWS);
  return tally_votes_beyond_chance(hough, at->aliasing * (before > after ? before : after));
}

TALLY_INLINE uint32_t tally_least_votes(const TallyHough *hough) {
  return hough->min_votes ? (uint32_t)hough->min_votes : tally_votes_beyond_chance(hough, 0);
}

/* For a cell with at least tally_least_votes(). Of equal neighbours, the first is the peak. */
TALLY_INLINE bool tally_find_peak(const TallyHough *hough, const uint32_t *accumulator, int angle,
                                  int row, TallyPeak *peak) {
  TallyPeak own = {accumulator[tally_cell_at(hough, angle, row)], 0, angle, row};
  for (int a = tally_max(angle - 1, 0); a <= tally_min(angle + 1, hough->angle_count - 1); a++)
    for (int r = tally_max(row - 1, 0); r <= tally_min(row + 1, hough->rows - 1); r++) {
      const TallyPeak other = {accumulator[tally_cell_at(hough, a, r)], 0, a, r};
      if (tally_peak_precedes(&other, &own))
        return false;
    }
  own.needed = tally_votes_needed(hough, accumulator, angle, row);
  *peak = own;
  return own.votes >= own.needed;
}

TALLY_INLINE bool tally_peak_survives(const TallyHough *hough, const uint32_t *accumulator,
                                      const TallyPeak *peak) {
  return accumulator[tally_cell_at(hough, peak->angle, peak->row)] >= peak->needed;
}

/* x·normal_x + y·normal_y = rho, with a unit normal. */
typedef struct {
  double normal_x, normal_y, rho;
  TallyPeak peak;
} TallyLine;

TALLY_INLINE TallyLine tally_line_of(const TallyHough *hough, TallyPeak peak) {
  const TallyAngle *angle = &hough->angles[peak.angle];
  const TallyLine line = {angle->normal_x, angle->normal_y,
                          (peak.row - hough->offset) * hough->rho_step, peak};
  return line;
}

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

/* The voting pixels. `sites` is NULL without Canny. */
typedef struct {
  const uint32_t *mask, *sites;
} TallyVoters;

/* A pixel beside a line: `side` pixels across from the nearest at this step. */
typedef struct {
  int x, y;
  bool agrees;             /* it votes, and lies the line's way */
  int64_t along, distance; /* in whole pixels, and in TALLY_DISTANCE_BITS */
} TallyNearbyPixel;

TALLY_INLINE TallyNearbyPixel tally_pixel_beside(const TallyHough *hough, TallyVoters voters,
                                                 const TallyWalk *walk, int step, int side) {
  const int across = (int)((walk->start + step * walk->slope) >> TALLY_RHO_BITS) + side;
  TallyNearbyPixel pixel = {walk->steep ? across : step, walk->steep ? step : across, false, 0, 0};
  if (!tally_mask_has(&hough->edges, voters.mask, pixel.x, pixel.y))
    return pixel;
  const uint32_t site =
      voters.sites ? voters.sites[tally_pixel_at(&hough->edges, pixel.x, pixel.y)] : 0;
  const int64_t nudge =
      (tally_site_dx(site) * walk->normal_x + tally_site_dy(site) * walk->normal_y) >>
      TALLY_SUBPIXEL_BITS;
  const int shift = TALLY_RHO_BITS - TALLY_DISTANCE_BITS;
  pixel.agrees =
      tally_orientations_agree(tally_site_orientation(site), walk->orientation, hough->fit_window);
  pixel.distance = (pixel.x * walk->normal_x + pixel.y * walk->normal_y + nudge - walk->rho +
                    (1 << (shift - 1))) >>
                   shift;
  pixel.along = (pixel.y * walk->normal_x - pixel.x * walk->normal_y - walk->middle +
                 (1 << (TALLY_RHO_BITS - 1))) >>
                TALLY_RHO_BITS;
  return pixel;
}

TALLY_INLINE bool tally_is_within(TallyNearbyPixel pixel, int reach) {
  return pixel.agrees && pixel.distance >= -reach && pixel.distance <= reach;
}

enum {
  TALLY_FIT_N,
  TALLY_FIT_U,
  TALLY_FIT_V,
  TALLY_FIT_UU,
  TALLY_FIT_UV,
  TALLY_FIT_VV,
  TALLY_FIT_SUMS
};

TALLY_INLINE void tally_add_fit_step(const TallyHough *hough, TallyVoters voters,
                                     const TallyWalk *walk, int step, int64_t *sums) {
  for (int side = -TALLY_BAND; side <= TALLY_BAND; side++) {
    const TallyNearbyPixel pixel = tally_pixel_beside(hough, voters, walk, step, side);
    if (!tally_is_within(pixel, TALLY_FIT_REACH))
      continue;
    sums[TALLY_FIT_N]++;
    sums[TALLY_FIT_U] += pixel.along;
    sums[TALLY_FIT_V] += pixel.distance;
    sums[TALLY_FIT_UU] += pixel.along * pixel.along;
    sums[TALLY_FIT_UV] += pixel.along * pixel.distance;
    sums[TALLY_FIT_VV] += pixel.distance * pixel.distance;
  }
}

/* Total least squares: the line through the centroid along the scatter's longer axis. */
TALLY_INLINE void tally_refit(const TallyEdgePlan *plan, const int64_t *sums, TallyLine *line) {
  if (sums[TALLY_FIT_N] == 0)
    return;
  const double count = (double)sums[TALLY_FIT_N], unit = 1.0 / (1 << TALLY_DISTANCE_BITS);
  const double u = (double)sums[TALLY_FIT_U] / count, v = (double)sums[TALLY_FIT_V] * unit / count;
  const double covariance = (double)sums[TALLY_FIT_UV] * unit / count - u * v;
  const double elongation = ((double)sums[TALLY_FIT_UU] / count - u * u) -
                            ((double)sums[TALLY_FIT_VV] * unit * unit / count - v * v);
  const double slope =
      elongation > 0
          ? 2 * covariance /
                (elongation + sqrt(elongation * elongation + 4 * covariance * covariance))
          : 0;
  const double scale = 1 / sqrt(1 + slope * slope), normal_x = line->normal_x;
  line->rho = (line->rho + v - slope * (u + tally_line_middle(plan, line))) * scale;
  line->normal_x = (normal_x + slope * line->normal_y) * scale;
  line->normal_y = (line->normal_y - slope * normal_x) * scale;
}

TALLY_INLINE bool tally_step_is_inked(const TallyHough *hough, TallyVoters voters,
                                      const TallyWalk *walk, int step) {
  bool inked = false;
  for (int side = -TALLY_BAND; side <= TALLY_BAND; side++)
    inked |=
        tally_is_within(tally_pixel_beside(hough, voters, walk, step, side), TALLY_SEGMENT_REACH);
  return inked;
}

/* Bit TALLY_THICK_STROKE + side is set for each pixel that the line claims at this step. */
TALLY_INLINE uint32_t tally_claims_at(const TallyHough *hough, TallyVoters voters,
                                      const TallyWalk *walk, int step) {
  const int reach = voters.sites ? (int)TALLY_BAND : (int)TALLY_THICK_STROKE;
  uint32_t near = 0, ink = 0;
  for (int side = -reach; side <= reach; side++) {
    const TallyNearbyPixel pixel = tally_pixel_beside(hough, voters, walk, step, side);
    near |= (uint32_t)tally_is_within(pixel, TALLY_CLAIM_REACH) << (TALLY_THICK_STROKE + side);
    ink |= (uint32_t)pixel.agrees << (TALLY_THICK_STROKE + side);
  }
  return voters.sites ? near : tally_fill_runs(near, ink);
}

/* The start of the stage's result. */
typedef struct {
  uint32_t lines;
  uint32_t peaks, next_peak; /* where a GPU has got to */
} TallyHoughCounts;

/* The result's parts. Those that were not asked for are NULL. */
typedef struct {
  TallyHoughCounts *counts;
  TallyLine *lines;
  uint32_t *inked; /* for each line, `inked_pitch` words with a bit for each step */
  int inked_pitch;
  uint32_t *mask, *accumulator;
} TallyHoughResult;
