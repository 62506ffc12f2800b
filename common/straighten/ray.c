#include "common/straighten/ray.h"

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

double tally_side_length(const TallyQuad *quad, int side) {
  return tally_distance(quad->corners[side], quad->corners[(side + 1) % 4]);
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

void tally_scatter_add(TallyScatter *scatter, TallyXY point) {
  scatter->count++;
  scatter->x += point.x;
  scatter->y += point.y;
  scatter->xx += point.x * point.x;
  scatter->xy += point.x * point.y;
  scatter->yy += point.y * point.y;
}

TallyRay tally_scatter_fit(const TallyScatter *scatter, const TallyRay *guess) {
  if (scatter->count < 2)
    return *guess;
  const TallyXY mean = {scatter->x / scatter->count, scatter->y / scatter->count};
  const double xx = scatter->xx - scatter->x * mean.x, xy = scatter->xy - scatter->x * mean.y,
               yy = scatter->yy - scatter->y * mean.y,
               least = (xx + yy - sqrt((xx - yy) * (xx - yy) + 4 * xy * xy)) / 2;
  /* Without its lesser eigenvalue, the covariance projects any direction onto the line's. */
  const TallyXY way = {(xx - least) * guess->way.x + xy * guess->way.y,
                       xy * guess->way.x + (yy - least) * guess->way.y};
  const double length = tally_distance((TallyXY){0, 0}, way);
  return length > 0 ? (TallyRay){mean, {way.x / length, way.y / length}} : *guess;
}

static int compare_distances(const void *a, const void *b) {
  const double first = *(const double *)a, second = *(const double *)b;
  return (first > second) - (first < second);
}

static double median_distance(const TallyXY *points, int count, const TallyRay *ray) {
  double distances[TALLY_SIDE_STATIONS];
  for (int i = 0; i < count; i++)
    distances[i] = fabs(tally_ray_right(ray, points[i]));
  qsort(distances, count, sizeof *distances, compare_distances);
  return distances[count / 2];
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
    TallyScatter scatter = {0};
    for (int i = 0; i < count; i++)
      if (fabs(tally_ray_right(ray, points[i])) <= OUTLIER * median)
        tally_scatter_add(&scatter, points[i]);
    *ray = tally_scatter_fit(&scatter, ray);
    median = median_distance(points, count, ray);
  }
  return median;
}
