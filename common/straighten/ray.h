/* Straight lines without ends, and fitting them to points. */
#pragma once

#include "common/base/geometry.h"
#include "common/straighten/regression.h"

typedef struct {
  TallyXY origin;
  TallyXY way; /* of length 1 */
} TallyRay;

/* The two points differ. */
TallyRay tally_ray_through(TallyXY from, TallyXY to);
/* The side that starts at a corner. A clockwise figure lies on its right. */
TallyRay tally_side_of(const TallyQuad *quad, int side);
void tally_sides_of(const TallyQuad *quad, TallyRay sides[4]);
double tally_side_length(const TallyQuad *quad, int side);
/* The mean of its corners. */
TallyXY tally_quad_middle(const TallyQuad *quad);

static inline TallyXY tally_ray_point(const TallyRay *ray, double along, double right) {
  return (TallyXY){ray->origin.x + along * ray->way.x - right * ray->way.y,
                   ray->origin.y + along * ray->way.y + right * ray->way.x};
}

static inline double tally_ray_along(const TallyRay *ray, TallyXY point) {
  return (point.x - ray->origin.x) * ray->way.x + (point.y - ray->origin.y) * ray->way.y;
}

static inline double tally_ray_right(const TallyRay *ray, TallyXY point) {
  return (point.y - ray->origin.y) * ray->way.x - (point.x - ray->origin.x) * ray->way.y;
}

static inline double tally_rays_cosine(const TallyRay *a, const TallyRay *b) {
  return a->way.x * b->way.x + a->way.y * b->way.y;
}

/* Not finite for parallels. */
TallyXY tally_rays_meet(const TallyRay *a, const TallyRay *b);
TallyQuad tally_quad_between(const TallyRay sides[4]);
/* How far a point lies within the nearest side; negative outside. */
double tally_depth_inside(const TallyRay sides[4], TallyXY point);

/* For a least-squares fit in a ray's own frame: add the points, and then move the ray onto them. It
 * stays as it is if they fix no line. */
void tally_ray_gather(const TallyRay *ray, TallyXY point, TallyRegression *sums);
TallyRay tally_ray_fitted(const TallyRay *ray, const TallyRegression *sums);

enum { TALLY_SIDE_STATIONS = 64 };

/* Where the nth of a side's stations lies, from 0 to 1. They keep clear of the corners. */
static inline double tally_station_share(int station) {
  return (station + 2.0) / (TALLY_SIDE_STATIONS + 3);
}

/* Replaces `ray` by the line that most of the points lie on, and returns their median distance from
 * it. They are in order along it, and there are from 2 to TALLY_SIDE_STATIONS. */
double tally_fit_most_points(const TallyXY *points, int count, TallyRay *ray);
