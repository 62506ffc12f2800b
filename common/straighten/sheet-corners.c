#include "common/straighten/sheet-corners.h"

#include "common/straighten/ray.h"
#include "common/straighten/reduced.h"

/* The pixels around one side. Only sides that are both long and slanted need reducing for this. */
#define MOST_PIXELS (1 << 21)
/* In pixels of the search: the median distance of an edge's points from their line. Where a side
 * may be only the picture's rim, what the sheet shows must not pass for an edge. */
#define MOST_SCATTER 0.6
#define MOST_SCATTER_AT_RIM 0.2
#define LEAST_CONTRAST 4.0 /* in levels */

enum {
  REACH = 5,      /* how far a side may be from where the search put it, in the search's pixels */
  MOST_ZOOM = 16, /* over the search's picture */
  LONGEST_PROFILE = 2 * (REACH + 1) * MOST_ZOOM + 1,
  STRANDS = 5, /* side by side, that are averaged into one profile */
  LEAST_STATIONS = TALLY_SIDE_STATIONS / 4
};

/* The surroundings of one side. Lengths are in its pixels. */
typedef struct {
  TallyReduced pixels;
  TallyRay ray;
  int reach;
  int blur; /* how many samples on either side of an edge are compared */
} Strip;

/* Adds the interpolated colour. Beyond the rim, the picture goes on as it ends. */
static gboolean add_sample(const TallyReduced *pixels, TallyXY at, double sums[3]) {
  const double x = CLAMP(at.x, 0, pixels->width - 1), y = CLAMP(at.y, 0, pixels->height - 1);
  const int left = (int)x, top = (int)y;
  for (int below = 0; below < 2; below++)
    for (int beside = 0; beside < 2; beside++) {
      const size_t pixel = (size_t)MIN(top + below, pixels->height - 1) * pixels->width +
                           MIN(left + beside, pixels->width - 1);
      const double weight =
          (beside ? x - left : 1 - (x - left)) * (below ? y - top : 1 - (y - top));
      if (pixels->kept && !pixels->kept[pixel])
        return FALSE;
      for (int band = 0; band < 3; band++)
        sums[band] += weight * (pixels->rgb ? pixels->rgb[3 * pixel + band] : pixels->grey[pixel]);
    }
  return TRUE;
}

/* Fills `steps`, from -reach to reach, with the change of colour across each place. It is NAN where
 * a pixel is left out. */
static void measure_steps(const Strip *strip, double along, double *steps) {
  const int half = strip->reach + strip->blur;
  double profile[LONGEST_PROFILE][3] = {0};
  for (int i = 0; i <= 2 * half; i++)
    for (int strand = -STRANDS / 2; strand <= STRANDS / 2; strand++)
      if (!add_sample(&strip->pixels,
                      tally_ray_point(&strip->ray, along + strand * strip->blur / 2.0, i - half),
                      profile[i]))
        profile[i][0] = NAN;
  for (int i = 0; i <= 2 * strip->reach; i++) {
    const int middle = i + strip->blur;
    double squares = 0;
    for (int band = 0; band < 3; band++) {
      double change = 0;
      for (int apart = 1; apart <= strip->blur; apart++)
        change += profile[middle + apart][band] - profile[middle - apart][band];
      squares += change * change;
    }
    steps[i] = sqrt(squares / 3) / (STRANDS * strip->blur);
  }
}

static gboolean find_edge(const Strip *strip, double along, TallyXY *edge) {
  double steps[LONGEST_PROFILE], most = LEAST_CONTRAST, right = NAN;
  measure_steps(strip, along, steps);
  for (int i = 1; i < 2 * strip->reach; i++) {
    const double rise = steps[i] - steps[i - 1], fall = steps[i] - steps[i + 1],
                 far = (double)(i - strip->reach) / strip->reach,
                 /* Writing near the edge may be as strong, so the nearer step is preferred. */
        worth = steps[i] * (1 - far * far / 2);
    if (rise > 0 && fall >= 0 && worth > most) {
      most = worth;
      right = i - strip->reach + (rise - fall) / (2 * (rise + fall));
    }
  }
  *edge = tally_ray_point(&strip->ray, along, right);
  return !isnan(right);
}

static gboolean open_strip(const TallyPictureView *view, int search_step, TallyXY from, TallyXY to,
                           Strip *strip, GError **error) {
  const TallyRect ends = {(int)MIN(from.x, to.x), (int)MIN(from.y, to.y),
                          (int)fabs(to.x - from.x) + 1, (int)fabs(to.y - from.y) + 1},
                  part = tally_rect_intersect(tally_rect_grown(ends, (REACH + 3) * search_step),
                                              view->part);
  const int step = MAX(tally_divide_up(search_step, MOST_ZOOM),
                       (int)ceil(sqrt((double)tally_rect_area(part) / MOST_PIXELS)));
  if (!tally_reduce(view, part, step, TRUE, &strip->pixels, error))
    return FALSE;
  strip->ray = tally_ray_through(tally_to_reduced(&strip->pixels, from),
                                 tally_to_reduced(&strip->pixels, to));
  strip->reach = REACH * search_step / step;
  strip->blur = MAX(2, search_step / step / 2);
  return TRUE;
}

/* Moves the side onto its edge, unless the edge's points scatter by more than `limit`. */
static gboolean fit_edge(const Strip *strip, double length, double limit, TallyRay *side) {
  const TallyReduced *pixels = &strip->pixels;
  TallyXY points[TALLY_SIDE_STATIONS];
  int count = 0;
  for (int station = 0; station < TALLY_SIDE_STATIONS && pixels->width > 0; station++) {
    TallyXY edge;
    if (find_edge(strip, tally_station_share(station) * length / pixels->step, &edge) &&
        edge.x > 0 && edge.y > 0 && edge.x < pixels->width - 1 && edge.y < pixels->height - 1)
      points[count++] = tally_from_reduced(pixels, edge);
  }
  TallyRay fitted = *side;
  if (count < LEAST_STATIONS || tally_fit_most_points(points, count, &fitted) > limit)
    return FALSE;
  *side = fitted;
  return TRUE;
}

/* Whether a side lies along the part's rim or beyond it. If so, `rim` is that side of the part. */
static gboolean is_at_rim(TallyRect part, int step, const TallyQuad *outline, int side,
                          TallyRay *rim) {
  const TallyQuad whole = tally_quad_around(part.x, part.y, part.width, part.height);
  const TallyRay ray = tally_side_of(outline, side);
  const TallyXY middle = tally_ray_point(&ray, tally_side_length(outline, side) / 2, 0);
  for (int i = 0; i < 4; i++) {
    *rim = tally_side_of(&whole, i);
    if (tally_rays_cosine(rim, &ray) > G_SQRT2 / 2)
      return tally_ray_right(rim, middle) < REACH * step;
  }
  return FALSE;
}

/* A side that the rim hides is taken to be parallel to the opposite one, and just far enough out to
 * keep all that the picture has of the sheet. */
static void place_hidden_side(TallyRay sides[4], const gboolean hidden[4], int side,
                              const TallyRay *rim) {
  const int opposite = (side + 2) % 4;
  TallyRay *ray = &sides[side];
  if (!hidden[opposite])
    ray->way = (TallyXY){-sides[opposite].way.x, -sides[opposite].way.y};
  gboolean placed = FALSE;
  for (int turn = 1; turn < 4; turn += 2) {
    const int neighbour = (side + turn) % 4;
    const TallyXY exit = tally_rays_meet(&sides[neighbour], rim);
    if (!hidden[neighbour] && (!placed || tally_ray_right(ray, exit) < 0)) {
      ray->origin = exit;
      placed = TRUE;
    }
  }
}

gboolean tally_refine_corners(const TallyPictureView *view, int step, int gutter,
                              TallyQuad *outline, GError **error) {
  TallyRay sides[4], rims[4];
  gboolean hidden[4] = {0};
  for (int i = 0; i < 4; i++) {
    sides[i] = tally_side_of(outline, i);
    if (i == gutter)
      continue;
    Strip strip = {0};
    const gboolean at_rim = is_at_rim(view->part, step, outline, i, &rims[i]),
                   opened = open_strip(view, step, outline->corners[i],
                                       outline->corners[(i + 1) % 4], &strip, error);
    const double limit = step * (at_rim ? MOST_SCATTER_AT_RIM : MOST_SCATTER);
    hidden[i] =
        opened && !fit_edge(&strip, tally_side_length(outline, i), limit, &sides[i]) && at_rim;
    tally_reduced_clear(&strip.pixels);
    if (!opened)
      return FALSE;
  }
  for (int i = 0; i < 4; i++)
    if (hidden[i])
      place_hidden_side(sides, hidden, i, &rims[i]);
  const TallyQuad refined = tally_quad_between(sides);
  if (tally_quad_right_turns(&refined) == 4)
    *outline = refined;
  return TRUE;
}
