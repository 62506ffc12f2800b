#include "common/straighten/boundary.h"

enum {
  TRACINGS = 2, /* the second starts from the first one's line */
  REFITS = 4,
  LEAST_STRIPS = 4, /* to fit a line to */
  HAZE_DEPTH = 14,  /* the most rows from a boundary up to its skyline */
  HAZE_GAP = 2,     /* even rows that may lie between two ridges */
  SKY_FROM = 3,     /* the rows above a skyline that are clear of it, and near enough to count */
  SKY_TO = 24
};

/* A peak's middle is that of what lies above this share of its height. */
#define PEAK_FOOT 0.6
/* A contrast that a sky's own gradient does not reach, in grey levels. */
#define SKY_ENDS 5.0
/* In rows. Trees and boats are left out of a boundary; far hills even out along a skyline. */
#define BOUNDARY_TOLERANCE 3.0
#define SKYLINE_TOLERANCE 10.0

static double row_at(const TallyContrasts *grid, TallyFittedLine line, int strip) {
  return tally_fitted_at(line, tally_strip_from_middle(grid, strip));
}

/* One strip's contrasts in a boundary's own colours. */
typedef struct {
  const TallyContrast *cells;
  int rows;
  TallyContrast change;
  double size; /* of that */
  int expected;
} Profile;

static Profile profile_of(const TallyContrasts *grid, const TallyBoundary *boundary, int strip) {
  return (Profile){grid->cells + (ptrdiff_t)strip * grid->rows, grid->rows, boundary->change,
                   tally_contrast_size(boundary->change),
                   (int)round(row_at(grid, boundary->line, strip))};
}

/* In grey levels; NaN where there is none. */
static double height_at(const Profile *profile, int row) {
  return row < 0 || row >= profile->rows
             ? NAN
             : tally_contrast_product(profile->cells[row], profile->change) / profile->size;
}

/* The highest row near the expected one, or −1 if none is above `least`. */
static int peak_of(const Profile *profile, double least) {
  int peak = -1;
  for (int away = -TALLY_BOUNDARY_WANDER; away <= TALLY_BOUNDARY_WANDER; away++) {
    const double height = height_at(profile, profile->expected + away);
    if (height > least) {
      least = height;
      peak = profile->expected + away;
    }
  }
  return peak;
}

/* This and the next are NaN if the strip does not show it. */
static double middle_of_peak(const Profile *profile) {
  const int peak = peak_of(profile, TALLY_FAINT_CONTRAST);
  if (peak < 0)
    return NAN;
  const double top = height_at(profile, peak), foot = PEAK_FOOT * top;
  double mass = top - foot, moment = 0;
  for (int way = -1; way <= 1; way += 2)
    for (int away = way;; away += way) {
      const double height = height_at(profile, peak + away) - foot;
      if (isnan(height))
        return NAN; /* the middle of what is left would follow the selection's edge */
      if (height <= 0)
        break;
      mass += height;
      moment += height * away;
    }
  return peak + moment / mass;
}

static double end_of_sky(const Profile *profile) {
  int top = peak_of(profile, SKY_ENDS);
  if (top < 0)
    return NAN;
  for (int row = top - 1; row >= top - 1 - HAZE_GAP; row--)
    if (height_at(profile, row) > SKY_ENDS)
      top = row;
  const double land = height_at(profile, top), sky = height_at(profile, top - 1);
  return top < profile->expected - HAZE_DEPTH ? NAN : top - (land - SKY_ENDS) / (land - sky);
}

/* To one place in each strip, starting from the boundary's line. */
static void fit_line(const TallyContrasts *grid, const double *places, double tolerance,
                     TallyBoundary *boundary) {
  for (int round = 0; round < REFITS; round++) {
    TallyRegression sums = {0};
    double squares = 0;
    for (int strip = 0; strip < grid->strips; strip++) {
      if (isnan(places[strip]))
        continue;
      const double miss = places[strip] - row_at(grid, boundary->line, strip),
                   weight = tally_biweight(miss, tolerance);
      tally_regression_add(&sums, tally_strip_from_middle(grid, strip), places[strip], weight);
      squares += weight * miss * miss;
    }
    if (sums.weight < LEAST_STRIPS) {
      *boundary = (TallyBoundary){.line = boundary->line, .change = boundary->change};
      return;
    }
    boundary->line = tally_regression_line(&sums);
    boundary->coverage = sums.weight / grid->seen_strips;
    /* Evenly spread points have a standard deviation of their extent over √12. */
    boundary->span = tally_regression_breadth(&sums) * sqrt(12) / grid->seen_strips;
    boundary->roughness = sqrt(squares / sums.weight);
  }
}

void tally_trace_boundary(const TallyContrasts *grid, TallyBoundary *boundary) {
  for (int round = 0; round < TRACINGS; round++) {
    double places[TALLY_MOST_STRIPS];
    for (int strip = 0; strip < grid->strips; strip++) {
      const Profile profile = profile_of(grid, boundary, strip);
      places[strip] = middle_of_peak(&profile);
    }
    fit_line(grid, places, BOUNDARY_TOLERANCE, boundary);
  }
}

TallyBoundary tally_trace_skyline(const TallyContrasts *grid, const TallyBoundary *boundary) {
  double places[TALLY_MOST_STRIPS];
  for (int strip = 0; strip < grid->strips; strip++) {
    const Profile profile = profile_of(grid, boundary, strip);
    places[strip] = end_of_sky(&profile);
  }
  TallyBoundary skyline = *boundary;
  skyline.line.intercept -= TALLY_BOUNDARY_WANDER; /* about where it usually is */
  fit_line(grid, places, SKYLINE_TOLERANCE, &skyline);
  return skyline;
}

double tally_clutter_above(const TallyContrasts *grid, const TallyBoundary *skyline) {
  double votes = 0;
  int count = 0;
  for (int strip = 0; strip < grid->strips; strip++) {
    const int bottom = (int)row_at(grid, skyline->line, strip);
    for (int row = MAX(0, bottom - SKY_TO); row <= MIN(grid->rows - 1, bottom - SKY_FROM); row++) {
      votes += tally_contrast_size(grid->votes[strip * grid->rows + row]);
      count += !isnan(grid->cells[strip * grid->rows + row].red);
    }
  }
  const double own = tally_contrast_size(skyline->change) / grid->seen_strips;
  return count > 0 ? votes / count / own : INFINITY;
}
