#include "common/straighten/ray.h"

#include "common/straighten/median.h"

#include <math.h>
#include <stdlib.h>

/* In median distances. For normal errors this is 2.7 standard deviations. */
#define OUTLIER 4.0

enum { REFITS = 3 };

TallyRay tally_ray_through(TallyXY from, TallyXY to) {
  const double length = tally_distance(from, to);
  return (TallyRay){from, {(to.x - from.x) / length, (to.y - from.y) / length}};
}

TallyRay tally_side_of(const TallyQuad *quad, int side) {
  return tally_ray_through(quad->corners[side], quad->corners[(side + 1) % 4]);
}

void tally_sides_of(const TallyQuad *quad, TallyRay sides[4]) {
  for (int i = 0; i < 4; i++)
    sides[i] = tally_side_of(quad, i);
}

double tally_side_length(const TallyQuad *quad, int side) {
  return tally_distance(quad->corners[side], quad->corners[(side + 1) % 4]);
}

TallyXY tally_quad_middle(const TallyQuad *quad) {
  const TallyXY *at = quad->corners;
  return (TallyXY){(at[0].x + at[1].x + at[2].x + at[3].x) / 4,
                   (at[0].y + at[1].y + at[2].y + at[3].y) / 4};
}

TallyXY tally_rays_meet(const TallyRay *a, const TallyRay *b) {
  const double sine = a->way.x * b->way.y - a->way.y * b->way.x;
  return tally_ray_point(a, tally_ray_right(b, a->origin) / sine, 0);
}

TallyQuad tally_quad_between(const TallyRay sides[4]) {
  TallyQuad quad;
  for (int i = 0; i < 4; i++)
    quad.corners[i] = tally_rays_meet(&sides[(i + 3) % 4], &sides[i]);
  return quad;
}

double tally_depth_inside(const TallyRay sides[4], TallyXY point) {
  double depth = INFINITY;
  for (int i = 0; i < 4; i++)
    depth = MIN(depth, tally_ray_right(&sides[i], point));
  return depth;
}

void tally_ray_gather(const TallyRay *ray, TallyXY point, TallyRegression *sums) {
  tally_regression_add(sums, tally_ray_along(ray, point), tally_ray_right(ray, point), 1);
}

TallyRay tally_ray_fitted(const TallyRay *ray, const TallyRegression *sums) {
  if (tally_regression_determinant(sums) < 1)
    return *ray;
  const TallyFittedLine line = tally_regression_line(sums);
  return tally_ray_through(tally_ray_point(ray, 0, line.intercept),
                           tally_ray_point(ray, 1, tally_fitted_at(line, 1)));
}

static double median_distance(const TallyXY *points, int count, const TallyRay *ray) {
  double distances[TALLY_SIDE_STATIONS];
  for (int i = 0; i < count; i++)
    distances[i] = fabs(tally_ray_right(ray, points[i]));
  return tally_median(distances, count);
}

double tally_fit_most_points(const TallyXY *points, int count, TallyRay *ray) {
  double median = INFINITY;
  const int apart = MAX(1, count / 3);
  for (int i = 0; i + apart < count; i++) {
    const TallyRay tried = tally_ray_through(points[i], points[i + apart]);
    const double distance = median_distance(points, count, &tried);
    if (distance < median) {
      median = distance;
      *ray = tried;
    }
  }
  for (int round = 0; round < REFITS; round++) {
    TallyRegression sums = {0};
    for (int i = 0; i < count; i++)
      if (fabs(tally_ray_right(ray, points[i])) <= OUTLIER * median)
        tally_ray_gather(ray, points[i], &sums);
    *ray = tally_ray_fitted(ray, &sums);
    median = median_distance(points, count, ray);
  }
  return median;
}
