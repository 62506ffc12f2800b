/* Contrasts are summed along every line, and the boundary is traced near the best few. Lines here
 * give the row at each strip, and strips count from the middle one. */
#include "common/straighten/horizon.h"

#include "common/straighten/contrasts.h"
#include "common/straighten/regression.h"

enum {
  WANDER = 4, /* rows that a boundary is looked for on each side of its line */
  REFITS = 6
};

/* Changes of fewer grey levels than this are noise or banding. */
#define FAINT 2.0
/* The search goes this many degrees past the limit, to see a peak that lies beyond it. */
#define OVERSHOOT 2.0
/* A skyline strays by this many rows and is still the horizon's. */
#define TOLERANCE 3.0

typedef struct {
  TallyFittedLine line;
  TallyContrast change; /* the sum of its votes */
  double strength;
  double coverage;  /* the share of the strips in which it is found near its line */
  double roughness; /* in rows */
} Boundary;

static double from_middle(const TallyContrasts *grid, int strip) {
  return strip - (grid->strips - 1) / 2.0;
}

static double tilt_of(const TallyContrasts *grid, TallyFittedLine line) {
  return tally_direction(-line.slope * grid->row_height, grid->strip_width);
}

/* A contrast counts by its root, so that a long, soft boundary beats a short, crisp one. Gives the
 * number of strips that have any. */
static int make_votes(const TallyContrasts *grid, TallyContrast *votes) {
  int seen = 0;
  for (int strip = 0; strip < grid->strips; strip++) {
    gboolean any = FALSE;
    for (int at = strip * grid->rows; at < (strip + 1) * grid->rows; at++) {
      const TallyContrast cell = grid->cells[at];
      if (isnan(cell.red))
        continue;
      const float scale = (float)(1 / sqrt(FAINT + sqrt(tally_contrast_product(cell, cell))));
      votes[at] = (TallyContrast){cell.red * scale, cell.green * scale, cell.blue * scale};
      any = TRUE;
    }
    seen += any;
  }
  return seen;
}

/* Keeps in `best` the strongest line through each row of the middle strip. */
static void try_slope(const TallyContrasts *grid, const TallyContrast *votes, double slope,
                      Boundary *best) {
  TallyContrast sums[TALLY_MOST_CONTRAST_ROWS] = {0};
  for (int strip = 0; strip < grid->strips; strip++) {
    const int drop = (int)round(slope * from_middle(grid, strip)),
              first = strip * grid->rows + drop;
    for (int row = MAX(0, -drop); row < MIN(grid->rows, grid->rows - drop); row++) {
      sums[row].red += votes[first + row].red;
      sums[row].green += votes[first + row].green;
      sums[row].blue += votes[first + row].blue;
    }
  }
  for (int row = 0; row < grid->rows; row++) {
    const double strength = sqrt(tally_contrast_product(sums[row], sums[row]));
    if (strength > best[row].strength)
      best[row] = (Boundary){.line = {row, slope}, .change = sums[row], .strength = strength};
  }
}

static gboolean is_peak(const Boundary *lines, int rows, int row) {
  for (int other = MAX(0, row - WANDER); other <= MIN(rows - 1, row + WANDER); other++)
    if (lines[other].strength > lines[row].strength)
      return FALSE;
  return lines[row].strength > 0;
}

/* The contrast in the boundary's own colours, in grey levels; NaN where there is none. */
static double likeness(const TallyContrasts *grid, const Boundary *boundary, int strip, int row) {
  if (row < 0 || row >= grid->rows)
    return NAN;
  return tally_contrast_product(grid->cells[strip * grid->rows + row], boundary->change) /
         boundary->strength;
}

/* The row at which it crosses a strip, or NaN: the middle of the nearby peak's top. */
static double place_in(const TallyContrasts *grid, const Boundary *boundary, int strip) {
  const int expected = (int)round(tally_fitted_at(boundary->line, from_middle(grid, strip)));
  double top = FAINT;
  int peak = -1;
  for (int row = expected - WANDER; row <= expected + WANDER; row++)
    if (likeness(grid, boundary, strip, row) > top) {
      top = likeness(grid, boundary, strip, row);
      peak = row;
    }
  if (peak < 0)
    return NAN;
  const double foot = 0.6 * top;
  double mass = top - foot, moment = 0;
  for (int way = -1; way <= 1; way += 2)
    for (int away = way;; away += way) {
      const double height = likeness(grid, boundary, strip, peak + away) - foot;
      if (isnan(height))
        return NAN; /* its middle would follow the selection's edge */
      if (height <= 0)
        break;
      mass += height;
      moment += height * away;
    }
  return peak + moment / mass;
}

static void trace(const TallyContrasts *grid, int seen_strips, Boundary *boundary) {
  double places[TALLY_MOST_STRIPS];
  for (int round = 0; round < REFITS; round++) {
    TallyRegression sums = {0};
    double squares = 0;
    for (int strip = 0; strip < grid->strips; strip++) {
      if (round % 3 == 0)
        places[strip] = place_in(grid, boundary, strip);
      if (isnan(places[strip]))
        continue;
      const double x = from_middle(grid, strip),
                   miss = places[strip] - tally_fitted_at(boundary->line, x),
                   weight = tally_biweight(miss, TOLERANCE);
      tally_regression_add(&sums, x, places[strip], weight);
      squares += weight * miss * miss;
    }
    boundary->coverage = sums.weight / seen_strips;
    if (sums.weight < 4) {
      boundary->coverage = 0;
      return;
    }
    boundary->line = tally_regression_line(&sums);
    boundary->roughness = sqrt(squares / sums.weight);
  }
}

static double merit(const Boundary *boundary) {
  return boundary->strength * boundary->coverage;
}

static TallyXY end_of(const TallyReduced *picture, const TallyContrasts *grid, TallyFittedLine line,
                      int strip) {
  const double row = tally_fitted_at(line, from_middle(grid, strip));
  return tally_from_reduced(
      picture, (TallyXY){(strip + 0.5) * grid->strip_width - 0.5, row * grid->row_height - 0.5});
}

gboolean tally_find_horizon(const TallyPictureView *view, const TallyReduced *picture,
                            TallyHorizon *horizon, GError **error) {
  g_auto(TallyContrasts) grid = {0};
  *horizon = (TallyHorizon){0};
  if (!tally_job_check_cancelled(view->job, error) ||
      !tally_measure_contrasts(picture, &grid, error))
    return FALSE;
  if (grid.strips == 0)
    return TRUE;
  g_autofree TallyContrast *votes =
      tally_allocate_zeros((size_t)grid.strips * grid.rows, sizeof *votes, error);
  if (!votes)
    return FALSE;
  const int seen_strips = make_votes(&grid, votes);
  const double farthest = view->facts->limit + OVERSHOOT, step = 2.0 / grid.strips,
               steepest = tally_sine(farthest) / tally_cosine(farthest) * grid.strip_width /
                          grid.row_height;
  Boundary lines[TALLY_MOST_CONTRAST_ROWS] = {0};
  for (int i = -(int)(steepest / step); i * step <= steepest; i++)
    try_slope(&grid, votes, i * step, lines);
  Boundary found[TALLY_MOST_CONTRAST_ROWS];
  int count = 0, best = 0;
  for (int row = 0; row < grid.rows; row++)
    if (is_peak(lines, grid.rows, row)) {
      found[count] = lines[row];
      trace(&grid, seen_strips, &found[count]);
      if (merit(&found[count]) > merit(&found[best]))
        best = count;
      count++;
    }
  if (count == 0)
    return TRUE;
  const Boundary *chosen = &found[best];
  const double degrees = tilt_of(&grid, chosen->line);
  double above = 0, below = 0;
  for (int i = 0; i < count; i++) {
    const double share = merit(&found[i]) / merit(chosen),
                 off = fabs(tilt_of(&grid, found[i].line) - degrees);
    if (off > 2 && i < best)
      above = fmax(above, share);
    if (off > 2 && i > best)
      below = fmax(below, share);
  }
  const double confidence =
      fmin(tally_ramp(chosen->coverage, 0.5, 0.9), tally_ramp(fmax(above, below / 2), 0.8, 0.2));
  if (fabs(degrees) <= view->facts->limit)
    *horizon = (TallyHorizon){{degrees, confidence},
                              end_of(picture, &grid, chosen->line, 0),
                              end_of(picture, &grid, chosen->line, grid.strips - 1)};
  return TRUE;
}
