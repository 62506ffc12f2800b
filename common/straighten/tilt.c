/* At the right angle, edges pile up in few rows of the accumulator, so its column is rough. A
 * coarse pass finds that angle among all, and a fine one looks around it. */
#include "common/straighten/tilt.h"

#include "common/base/memory.h"
#include "common/edges/found.h"
#include "common/lines/stage.h"

#define SMOOTHING 1.0
#define COARSE_STEP 0.1
#define COARSE_ROWS 1000.0 /* across the diagonal, so that no peak falls between coarse steps */
#define FINE_STEP 0.01
#define RIVAL_DEGREES 2.0 /* nearer angles belong to the same peak */
/* Of the horizontal score to the vertical, beyond which verticals are noise. */
#define PAGE_RATIO 4.0
#define GUTTER_SHARE 0.012 /* of the width; wider than the spaces between words */

enum { FINE_REACH = 50, FINE_BLUR = 3, MAX_COLUMNS = 6, LEVEL = 0, UPRIGHT = 1 };

/* Scores of the tilts first + i·step, for lines that are level and upright when the tilt is undone.
 */
typedef struct {
  double first, step;
  int count;
  double *scores[2];
  TallyEdgePlan edges; /* these two only if it found the edges */
  uint32_t *mask;
} Sweep;

static void clear_sweep(Sweep *sweep) {
  g_free(sweep->scores[LEVEL]);
  g_free(sweep->mask);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sweep, clear_sweep)

static Sweep sweep_around(double middle, double step, int reach) {
  return (Sweep){.first = middle - reach * step, .step = step, .count = 2 * reach + 1};
}

static gboolean allocate_scores(Sweep *sweep, GError **error) {
  double *scores = tally_allocate_zeros(sweep->count, 2 * sizeof *scores, error);
  if (!scores)
    return FALSE;
  sweep->scores[LEVEL] = scores;
  sweep->scores[UPRIGHT] = scores + sweep->count;
  return TRUE;
}

/* The angles of level lines come first, and then those of upright ones if they count. */
static gboolean plan_sweep(const TallyJob *job, const TallyImageInfo *image,
                           TallyHoughRequest request, const Sweep *sweep, gboolean upright,
                           TallyHough *hough, GError **error) {
  request.angle_count = sweep->count * (upright ? 2 : 1);
  g_autofree double *angles = tally_allocate(request.angle_count, sizeof *angles, error);
  if (!angles)
    return FALSE;
  for (int i = 0; i < request.angle_count; i++)
    angles[i] = (i < sweep->count ? 90 : 0) - (sweep->first + i % sweep->count * sweep->step);
  request.angles = angles;
  return tally_plan_hough(image, &request, tally_job_memory(job), hough, error);
}

static gboolean plan_edge_map_sweep(const TallyJob *job, double rho_step, const Sweep *sweep,
                                    gboolean upright, TallyHough *hough, GError **error) {
  const TallyImageInfo map =
      tally_picture_info(job->source->info.width, job->source->info.height, 1, TALLY_U8);
  const TallyHoughRequest request = {.edges = {.kind = TALLY_EDGES_BRIGHT, .threshold = 0.5},
                                     .rho_step = rho_step};
  return plan_sweep(job, &map, request, sweep, upright, hough, error);
}

gboolean tally_plan_tilt(TallyJob *job, TallyTiltPlan *plan, GError **error) {
  const TallyImageInfo *image = &job->source->info;
  plan->mode = (TallyStraightenMode)tally_options_int(job->options, &tally_param_mode);
  plan->limit = tally_options_real(job->options, &tally_param_max_angle);
  /* It looks beyond a narrow limit too, to have rivals to judge the peak by. */
  plan->coarse_reach = (int)ceil(fmin(45, plan->limit + 3 * RIVAL_DEGREES) / COARSE_STEP);
  const Sweep coarse = sweep_around(0, COARSE_STEP, plan->coarse_reach);
  const TallyHoughRequest request = {
      .edges = {.kind = TALLY_EDGES_CANNY, .smoothing = SMOOTHING, .low = NAN, .high = NAN},
      .rho_step = fmax(1, round(hypot(image->width, image->height) / COARSE_ROWS))};
  if (!tally_check_hough_image(image, error) ||
      !tally_level_samples(job, TRUE, &plan->input, error) ||
      !plan_sweep(job, &plan->input.picture->info, request, &coarse, plan->mode != TALLY_MODE_PAGE,
                  &plan->coarse, error))
    return FALSE;
  return plan->mode == TALLY_MODE_PHOTO ||
         plan_edge_map_sweep(job, request.rho_step, &coarse, FALSE, &plan->columns, error);
}

void tally_tilt_plan_clear(TallyTiltPlan *plan) {
  tally_levelled_clear(&plan->input);
  tally_hough_clear(&plan->coarse);
  tally_hough_clear(&plan->columns);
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
                           GError **error) {
  Sweep *sweep = context;
  for (int angle = 0; angle < hough->angle_count; angle++)
    sweep->scores[angle / sweep->count][angle % sweep->count] +=
        roughness(result->accumulator + tally_cell_at(hough, angle, 0), &hough->angles[angle]);
  if (!result->mask)
    return TRUE;
  const size_t mask_size = sizeof(uint32_t) * tally_mask_words(&hough->edges);
  sweep->edges = hough->edges;
  sweep->mask = tally_allocate(mask_size, 1, error);
  if (sweep->mask)
    memcpy(sweep->mask, result->mask, mask_size);
  return sweep->mask != NULL;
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

/* The columns of text on a tilted page. */
typedef struct {
  int count;
  double cosine, sine; /* of the tilt */
  uint8_t *numbers;    /* from 0, for each place along the rows of text */
} Columns;

static void clear_columns(Columns *columns) {
  g_free(columns->numbers);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Columns, clear_columns)

/* How far along the rows of text a pixel lies, from 0. */
static int place_along(const TallyEdgePlan *edges, const Columns *columns, int x, int y) {
  return (int)(x * columns->cosine - y * columns->sine + edges->height);
}

static gboolean find_columns(const Sweep *coarse, double degrees, Columns *columns,
                             GError **error) {
  const TallyEdgePlan *edges = &coarse->edges;
  const int places = edges->width + 2 * edges->height + 1;
  *columns = (Columns){1, cos(degrees * (G_PI / 180)), sin(degrees * (G_PI / 180)),
                       tally_allocate(places, 1, error)};
  g_autofree int *ink = columns->numbers ? tally_allocate_zeros(places, sizeof *ink, error) : NULL;
  if (!ink)
    return FALSE;
  gint64 total = 0, passed = 0, in_column = 0;
  for (int y = 0; y < edges->height; y++)
    for (int x = 0; x < edges->width; x += 32)
      for (uint32_t bits = coarse->mask[tally_word_at(edges, x, y)]; bits;
           bits &= bits - 1, total++)
        ink[place_along(edges, columns, x + __builtin_ctz(bits), y)]++;
  for (int place = 0, gap = 0; place < places; place++) {
    /* A headline or specks may cross a gutter. */
    gap = (gint64)ink[place] * edges->width * 6 < total ? gap + 1 : 0;
    const gboolean text_on_both_sides = in_column * 10 > total && (total - passed) * 10 > total;
    if (gap > GUTTER_SHARE * edges->width && text_on_both_sides && columns->count < MAX_COLUMNS) {
      columns->count++;
      in_column = 0;
    }
    columns->numbers[place] = (uint8_t)(columns->count - 1);
    in_column += ink[place];
    passed += ink[place];
  }
  return TRUE;
}

static void copy_column(const Sweep *coarse, const Columns *columns, int number, uint32_t *part) {
  const TallyEdgePlan *edges = &coarse->edges;
  memcpy(part, coarse->mask, sizeof *part * tally_mask_words(edges));
  for (int y = 0; y < edges->height; y++)
    for (int x = 0; x < edges->width; x += 32)
      for (uint32_t *word = &part[tally_word_at(edges, x, y)], bits = *word; bits; bits &= bits - 1)
        if (columns->numbers[place_along(edges, columns, x + __builtin_ctz(bits), y)] != number)
          *word ^= bits & -bits;
}

static gboolean sweep_mask(TallyJob *job, const TallyHough *hough, const uint32_t *mask,
                           Sweep *sweep, GError **error) {
  g_autoptr(TallySource) map = tally_edge_map_new(&hough->edges, mask);
  return tally_hough_run(job, map, NULL, &(TallyHoughRun){*hough, .keep_accumulator = TRUE},
                         add_scores, sweep, error);
}

/* Staggered columns of text would pull the angle towards lining their rows up, so each is scored
 * alone. */
static gboolean sweep_columns(TallyJob *job, const TallyHough *hough, const Sweep *coarse,
                              const Columns *columns, Sweep *sweep, GError **error) {
  if (!allocate_scores(sweep, error))
    return FALSE;
  if (columns->count == 1)
    return sweep_mask(job, hough, coarse->mask, sweep, error);
  g_autofree uint32_t *part = tally_allocate(tally_mask_words(&coarse->edges), sizeof *part, error);
  if (!part)
    return FALSE;
  for (int number = 0; number < columns->count; number++) {
    copy_column(coarse, columns, number, part);
    if (!sweep_mask(job, hough, part, sweep, error))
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
static gboolean rescore_by_columns(TallyJob *job, const TallyTiltPlan *plan, Sweep *coarse,
                                   GError **error) {
  const double degrees = coarse->first + best_within(coarse, FALSE, plan->limit) * coarse->step;
  g_auto(Columns) columns = {0};
  if (!find_columns(coarse, degrees, &columns, error))
    return FALSE;
  if (columns.count == 1)
    return TRUE;
  g_auto(Sweep) again = sweep_around(0, COARSE_STEP, plan->coarse_reach);
  if (!sweep_columns(job, &plan->columns, coarse, &columns, &again, error))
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

/* Its angles depend on what the coarse sweep found, so they are no part of the plan. */
static gboolean refine_tilt(TallyJob *job, const Sweep *coarse, gboolean upright, double *degrees,
                            GError **error) {
  g_auto(Sweep) fine = sweep_around(*degrees, FINE_STEP, FINE_REACH);
  g_auto(Columns) columns = {.count = 1};
  g_auto(TallyHough) hough = {0};
  if ((!upright && !find_columns(coarse, *degrees, &columns, error)) ||
      !plan_edge_map_sweep(job, 1, &fine, upright, &hough, error) ||
      !sweep_columns(job, &hough, coarse, &columns, &fine, error))
    return FALSE;
  *degrees = peak_centre(&fine, upright);
  return TRUE;
}

static gboolean verticals_count(TallyStraightenMode mode, const Sweep *coarse) {
  if (mode != TALLY_MODE_AUTO)
    return mode == TALLY_MODE_PHOTO;
  const int best = best_index(coarse, TRUE);
  return coarse->scores[LEVEL][best] < PAGE_RATIO * coarse->scores[UPRIGHT][best];
}

gboolean tally_sweep_tilt(TallyJob *job, const TallyTiltPlan *plan, TallyTilt *tilt,
                          GError **error) {
  const TallyImageInfo *image = &job->source->info;
  const TallyHoughRun run = {plan->coarse, .keep_mask = TRUE, .keep_accumulator = TRUE};
  g_auto(Sweep) coarse = sweep_around(0, COARSE_STEP, plan->coarse_reach);
  if (!allocate_scores(&coarse, error) ||
      !tally_hough_run_on_region(job, &plan->input, &run, add_scores, &coarse, error))
    return FALSE;

  const gboolean upright = verticals_count(plan->mode, &coarse);
  if (!upright && !rescore_by_columns(job, plan, &coarse, error))
    return FALSE;
  const int best = best_within(&coarse, upright, plan->limit);
  double degrees = coarse.first + best * COARSE_STEP;
  if (!refine_tilt(job, &coarse, upright, &degrees, error))
    return FALSE;
  /* Less than half a pixel from end to end is not worth resampling for. */
  const double unseen = fmin(0.05, 0.5 / MAX(image->width, image->height) * (180 / G_PI));
  tilt->degrees =
      fabs(degrees) < unseen ? 0 : round(CLAMP(degrees, -plan->limit, plan->limit) * 1e3) / 1e3;
  tilt->confidence = round(confidence_of(&coarse, upright, best) * 1e3) / 1e3;
  return TRUE;
}
