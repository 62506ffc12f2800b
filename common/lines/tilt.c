/* At the right angle, edges pile up in few rows of the accumulator, so its column is rough. A
 * coarse pass finds that angle among all, and a fine one looks around it. */
#include "common/lines/tilt.h"

#include "common/engine/mask.h"
#include "common/lines/params.h"
#include "common/lines/plan.h"

#define SMOOTHING 1.0
#define COARSE_STEP 0.1
#define COARSE_ROWS 1000.0 /* across the diagonal, so that no peak falls between coarse steps */
#define FINE_STEP 0.01
#define RIVAL_DEGREES 2.0 /* nearer angles belong to the same peak */
#define PAGE_RATIO                                                                                 \
  4.0 /* of the horizontal score to the vertical, beyond which verticals are noise */
#define GUTTER_SHARE 0.012 /* of the width; wider than the spaces between words */

enum { FINE_REACH = 50, FINE_BLUR = 3, MAX_COLUMNS = 6, LEVEL = 0, UPRIGHT = 1 };

/* Scores of the tilts first + i·step, for lines that are level and upright when the tilt is undone.
 */
typedef struct {
  double first, step;
  int count;
  double *scores[2];
  TallyEdgePlan edges;
  uint32_t *mask;
} Sweep;

static void clear_sweep(Sweep *sweep) {
  g_free(sweep->scores[LEVEL]);
  g_free(sweep->scores[UPRIGHT]);
  g_free(sweep->mask);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sweep, clear_sweep)

static Sweep new_sweep(double middle, double step, int reach) {
  return (Sweep){middle - reach * step,
                 step,
                 2 * reach + 1,
                 {g_new0(double, 2 * reach + 1), g_new0(double, 2 * reach + 1)},
                 {0},
                 NULL};
}

/* The squared differences of the column after smoothing by 1 4 6 4 1, without which the pixel grid
 * itself scores at 45°. The image's own border is no edge, so only rows inside it count. */
static double roughness(const uint32_t *column, const TallyAngle *angle) {
  double total = 0;
  for (const uint32_t *at = column + angle->first_row;
       at + 5 < column + angle->first_row + angle->rows; at++) {
    const double change =
        ((double)at[5] - at[0]) + 3 * ((double)at[4] - at[1]) + 2 * ((double)at[3] - at[2]);
    total += change * change;
  }
  return total;
}

static gboolean add_scores(void *context, const TallyHough *hough, const TallyHoughResult *result,
                           GError **error G_GNUC_UNUSED) {
  Sweep *sweep = context;
  for (int angle = 0; angle < hough->angle_count; angle++)
    sweep->scores[angle / sweep->count][angle % sweep->count] +=
        roughness(result->accumulator + tally_cell_at(hough, angle, 0), &hough->angles[angle]);
  if (result->mask) {
    sweep->edges = hough->edges;
    sweep->mask = g_memdup2(result->mask, sizeof(uint32_t) * tally_mask_words(&hough->edges));
  }
  return TRUE;
}

static gboolean run_sweep(TallyJob *job, TallySource *source, TallySource *mask,
                          TallyHoughRequest request, gboolean upright, Sweep *sweep,
                          GError **error) {
  request.angle_count = sweep->count * (upright ? 2 : 1);
  g_autofree double *angles = g_new(double, request.angle_count);
  for (int i = 0; i < request.angle_count; i++)
    angles[i] = (i < sweep->count ? 90 : 0) - (sweep->first + i % sweep->count * sweep->step);
  request.angles = angles;
  request.keep_accumulator = TRUE;
  return tally_hough_run(job, source, mask, &request, add_scores, sweep, error);
}

static double score_at(const Sweep *sweep, gboolean upright, int index) {
  return sweep->scores[LEVEL][index] + (upright ? sweep->scores[UPRIGHT][index] : 0);
}

/* Of equal scores, the one nearest the middle. */
static int best_index(const Sweep *sweep, gboolean upright) {
  int best = sweep->count / 2;
  for (int i = 0; i < sweep->count; i++)
    if (score_at(sweep, upright, i) > score_at(sweep, upright, best))
      best = i;
  return best;
}

static double confidence_of(const Sweep *sweep, gboolean upright, int best) {
  /* In a small picture a degree moves little, so its peaks are wide. */
  const double apart = fmax(RIVAL_DEGREES, 500 / hypot(sweep->edges.width, sweep->edges.height));
  double rival = 0;
  for (int i = 0; i < sweep->count; i++) {
    const double distance = abs(i - best) * sweep->step;
    if (distance > apart && distance < 90 - apart)
      rival = fmax(rival, score_at(sweep, upright, i));
  }
  return score_at(sweep, upright, best) > 0 ? fmax(0, 1 - rival / score_at(sweep, upright, best))
                                            : 0;
}

/* How far along the rows of text a pixel lies, from 0. */
static int place_along(const TallyEdgePlan *edges, const double direction[2], int x, int y) {
  return (int)(x * direction[0] - y * direction[1] + edges->height);
}

/* Numbers the columns of text, from 0, for each place along the rows. Returns how many there are.
 */
static int find_columns(const Sweep *coarse, const double direction[2], uint8_t *columns,
                        int places) {
  const TallyEdgePlan *edges = &coarse->edges;
  g_autofree int *ink = g_new0(int, places);
  gint64 total = 0, passed = 0;
  for (int y = 0; y < edges->height; y++)
    for (int x = 0; x < edges->width; x += 32)
      for (uint32_t bits = coarse->mask[tally_word_at(edges, x, y)]; bits;
           bits &= bits - 1, total++)
        ink[place_along(edges, direction, x + __builtin_ctz(bits), y)]++;
  int column = 0;
  gint64 in_column = 0;
  for (int place = 0, gap = 0; place < places; place++) {
    /* A headline or specks may cross a gutter. */
    gap = (gint64)ink[place] * edges->width * 6 < total ? gap + 1 : 0;
    if (gap > GUTTER_SHARE * edges->width && in_column * 10 > total &&
        (total - passed) * 10 > total && column + 1 < MAX_COLUMNS) {
      column++;
      in_column = 0;
    }
    columns[place] = (uint8_t)column;
    in_column += ink[place];
    passed += ink[place];
  }
  return column + 1;
}

typedef struct {
  double degrees; /* at which to look for gutters */
  double rho_step;
  gboolean upright;      /* a photograph, which has no columns */
  gboolean only_columns; /* do nothing if there is just one */
} Recount;

/* Staggered columns of text would pull the angle towards lining their rows up, so each is scored
 * alone. */
static gboolean sweep_columns(TallyJob *job, const Sweep *coarse, Recount how, Sweep *sweep,
                              GError **error) {
  const TallyEdgePlan *edges = &coarse->edges;
  const double direction[] = {cos(how.degrees * (G_PI / 180)), sin(how.degrees * (G_PI / 180))};
  const int places = edges->width + 2 * edges->height + 1;
  g_autofree uint8_t *columns = g_malloc0(places);
  g_autofree uint32_t *part = g_new(uint32_t, tally_mask_words(edges));
  g_autoptr(TallySource) source = tally_edge_source_new(edges, part);
  const TallyHoughRequest request = {
      .edges = TALLY_EDGES_BRIGHT, .threshold = 0.5, .rho_step = how.rho_step};
  const int count = how.upright ? 1 : find_columns(coarse, direction, columns, places);
  for (int column = 0; column < count && (count > 1 || !how.only_columns); column++) {
    memcpy(part, coarse->mask, sizeof *part * tally_mask_words(edges));
    for (int y = 0; count > 1 && y < edges->height; y++)
      for (int x = 0; x < edges->width; x += 32)
        for (uint32_t *word = &part[tally_word_at(edges, x, y)], bits = *word; bits;
             bits &= bits - 1)
          if (columns[place_along(edges, direction, x + __builtin_ctz(bits), y)] != column)
            *word ^= bits & -bits;
    if (!run_sweep(job, source, NULL, request, how.upright, sweep, error))
      return FALSE;
  }
  return TRUE;
}

/* The best of the tilts within the limit. */
static int best_within(const Sweep *sweep, gboolean upright, double limit) {
  const int beyond = (int)((-sweep->first - limit) / sweep->step + 1e-6);
  const Sweep allowed = {
      .count = sweep->count - 2 * beyond,
      .scores = {sweep->scores[LEVEL] + beyond, sweep->scores[UPRIGHT] + beyond}};
  return beyond + best_index(&allowed, upright);
}

/* Replaces the coarse scores by those of the columns, if the page has several. */
static gboolean rescore_by_columns(TallyJob *job, Sweep *coarse, double limit, double rho_step,
                                   GError **error) {
  g_auto(Sweep) again = new_sweep(0, coarse->step, coarse->count / 2);
  const double degrees = coarse->first + best_within(coarse, FALSE, limit) * coarse->step;
  if (!sweep_columns(job, coarse, (Recount){degrees, rho_step, FALSE, TRUE}, &again, error))
    return FALSE;
  if (again.scores[LEVEL][best_index(&again, FALSE)] > 0)
    memcpy(coarse->scores[LEVEL], again.scores[LEVEL], sizeof(double) * again.count);
  return TRUE;
}

/* The middle of the top of the peak, which is steadier than its highest step. */
static double peak_centre(const Sweep *fine, gboolean upright) {
  const int best = best_index(fine, upright);
  double lowest = INFINITY, weight = 0, moment = 0;
  for (int i = 0; i < fine->count; i++)
    lowest = fmin(lowest, score_at(fine, upright, i));
  const double shoulder = 0.7 * score_at(fine, upright, best) + 0.3 * lowest;
  for (int way = -1; way <= 1; way += 2)
    for (int i = best + (way > 0), below = 0; i >= 0 && i < fine->count && below < FINE_BLUR;
         i += way) {
      const double excess = fmax(0, score_at(fine, upright, i) - shoulder);
      below = excess > 0 ? 0 : below + 1;
      weight += excess;
      moment += excess * i;
    }
  return fine->first + fine->step * (weight > 0 ? moment / weight : best);
}

gboolean tally_measure_tilt(TallyJob *job, TallyTilt *tilt, GError **error) {
  const TallyImageInfo *image = &job->source->info;
  const double limit = tally_options_real(job->options, &tally_param_max_angle);
  const TallyStraightenMode mode =
      (TallyStraightenMode)tally_options_int(job->options, &tally_param_mode);
  const TallyHoughRequest request = {
      .edges = TALLY_EDGES_CANNY,
      .smoothing = SMOOTHING,
      .edge_low = NAN,
      .edge_high = NAN,
      .rho_step = fmax(1, round(hypot(image->width, image->height) / COARSE_ROWS)),
      .keep_mask = TRUE};
  /* It looks beyond a narrow limit too, to have rivals to judge the peak by. */
  g_auto(Sweep) coarse =
      new_sweep(0, COARSE_STEP, (int)ceil(fmin(45, limit + 3 * RIVAL_DEGREES) / COARSE_STEP));
  g_autoptr(TallySource) mask = NULL;
  tally_job_set_progress_span(job, 0, 0.7);
  if (!tally_job_open_mask(job, &mask, error) ||
      !run_sweep(job, job->source, mask, request, mode != TALLY_MODE_PAGE, &coarse, error))
    return FALSE;

  const int both = best_index(&coarse, TRUE);
  const gboolean upright = mode == TALLY_MODE_PHOTO ||
                           (mode == TALLY_MODE_AUTO &&
                            coarse.scores[LEVEL][both] < PAGE_RATIO * coarse.scores[UPRIGHT][both]);
  tally_job_set_progress_span(job, 1, 1);
  if (!upright && !rescore_by_columns(job, &coarse, limit, request.rho_step, error))
    return FALSE;
  const int best = best_within(&coarse, upright, limit);
  const double degrees = coarse.first + best * COARSE_STEP;
  g_auto(Sweep) fine = new_sweep(degrees, FINE_STEP, FINE_REACH);
  if (!sweep_columns(job, &coarse, (Recount){degrees, 1, upright, FALSE}, &fine, error))
    return FALSE;
  /* Less than half a pixel from end to end is not worth resampling for. */
  const double exact = peak_centre(&fine, upright),
               unseen = fmin(0.05, 0.5 / MAX(image->width, image->height) * (180 / G_PI));
  tilt->degrees = fabs(exact) < unseen ? 0 : round(CLAMP(exact, -limit, limit) * 1e3) / 1e3;
  tilt->confidence = round(confidence_of(&coarse, upright, best) * 1e3) / 1e3;
  return TRUE;
}
