#include "common/lines/plan.h"

#include "common/base/arena.h"
#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/edges/levelled.h"
#include "common/engine/tiling.h"

/* The share of pictures of pure noise in which the automatic threshold may report a line. */
#define FALSE_ALARMS 0.01
/* Edges are curves, so their votes come several at a time. */
#define EDGE_CLUMP 3.0
#define STROKE_WIDTH 5.6 /* what a stroke of 5 px measures once it is smoothed */
#define FAINTEST_CONTRAST (1.5 / 255)
#define LEAST_FIT_DEGREES 15.0

static double radians(double degrees) {
  return degrees * (G_PI / 180);
}

static void plan_blur(TallyEdgePlan *plan, double sigma) {
  double bell[TALLY_MAX_BLUR_RADIUS + 1] = {1}, total = 1;
  plan->radius = MIN((int)ceil(3 * sigma), TALLY_MAX_BLUR_RADIUS);
  for (int i = 1; i <= plan->radius; i++)
    total += 2 * (bell[i] = exp(-0.5 * i * i / (sigma * sigma)));
  plan->weights[0] = 1 << TALLY_BLUR_BITS;
  for (int i = 1; i <= plan->radius; i++) {
    plan->weights[i] = (uint16_t)lround(bell[i] / total * (1 << TALLY_BLUR_BITS));
    plan->weights[0] -= 2 * plan->weights[i];
  }
}

/* The strength of a sharp step of this contrast. */
static int strength_of(const TallyEdgePlan *plan, double contrast) {
  return isnan(contrast) ? -1
                         : (int)(contrast * TALLY_WHITE / 2 *
                                 (plan->weights[0] + plan->weights[1]) / (1 << TALLY_BLUR_BITS));
}

static TallyEdgePlan plan_edges(const TallyImageInfo *image, const TallyHoughRequest *request) {
  TallyEdgePlan plan = {.kind = request->edges,
                        .width = image->width,
                        .height = image->height,
                        .mask_pitch = tally_divide_up(image->width, 32),
                        .type = image->type,
                        .bands = image->bands,
                        .red = image->red,
                        .green = image->green,
                        .blue = image->blue,
                        .alpha = image->alpha,
                        .premultiplied = image->premultiplied,
                        .threshold = (int)ceil(request->threshold * TALLY_WHITE - 1e-6),
                        .stroke_width = (float)fmax(STROKE_WIDTH, 2 * request->smoothing + 1.5)};
  plan_blur(&plan, request->smoothing);
  plan.low = strength_of(&plan, request->edge_low);
  plan.high = strength_of(&plan, request->edge_high);
  plan.faintest = strength_of(&plan, FAINTEST_CONTRAST);
  return plan;
}

/* Along a direction such as 45°, pixels lie on evenly spaced lines, and some rows catch one more.
 */
static float crowding_of(const TallyHough *hough, const TallyAngle *angle) {
  const double shortest = MIN(hough->edges.width, hough->edges.height);
  double crowding = 1;
  for (int a = 0; a <= 3; a++)
    for (int b = -3; b <= 3; b++)
      if ((a || b) && fabs(angle->normal_y * a - angle->normal_x * b) * shortest < 4) {
        const double lines = hough->rho_step * hypot(a, b);
        crowding = fmax(crowding, ceil(lines - 1e-9) / lines);
      }
  return (float)crowding;
}

static TallyAngle plan_angle(const TallyHough *hough, double degrees) {
  const gboolean on_axis = fmod(degrees, 90) == 0;
  const double theta = radians(degrees);
  TallyAngle angle = {.normal_x = on_axis ? round(cos(theta)) : cos(theta),
                      .normal_y = on_axis ? round(sin(theta)) : sin(theta)};
  angle.cosine = tally_fixed(angle.normal_x / hough->rho_step);
  angle.sine = tally_fixed(angle.normal_y / hough->rho_step);
  const uint32_t right = hough->edges.width - 1, bottom = hough->edges.height - 1;
  const TallyPoint nearest = {angle.cosine < 0 ? right : 0, angle.sine < 0 ? bottom : 0};
  const TallyPoint farthest = {right - nearest.x_and_orientation, bottom - nearest.y};
  angle.first_row = tally_row_of(angle.cosine, angle.sine, tally_row_bias(hough->offset), nearest);
  angle.rows = tally_row_of(angle.cosine, angle.sine, tally_row_bias(hough->offset), farthest) -
               angle.first_row + 1;
  angle.orientation = (int)(lround(degrees / 180 * TALLY_ORIENTATIONS) & (TALLY_ORIENTATIONS - 1));
  angle.crowding = crowding_of(hough, &angle);
  return angle;
}

static int window_of(const TallyHoughRequest *request, double least_degrees) {
  if (request->edges != TALLY_EDGES_CANNY || request->gradient_window == 0)
    return TALLY_ORIENTATIONS / 2;
  return (int)ceil(fmax(request->gradient_window, least_degrees) / 180 * TALLY_ORIENTATIONS);
}

static TallyHough plan_hough(const TallyImageInfo *image, const TallyHoughRequest *request) {
  TallyHough hough = {.edges = plan_edges(image, request),
                      .angle_count = request->angle_count,
                      .offset = (int)ceil(hypot(image->width, image->height) / request->rho_step),
                      .rho_step = request->rho_step,
                      .vote_window = window_of(request, 0),
                      .fit_window = window_of(request, LEAST_FIT_DEGREES),
                      .min_votes = request->min_votes,
                      .max_lines = request->max_lines,
                      .refine = request->refine};
  hough.rows = 2 * hough.offset + 1;
  hough.surprise = (float)(log((double)hough.offset * hough.angle_count / FALSE_ALARMS) *
                           (request->edges == TALLY_EDGES_CANNY ? EDGE_CLUMP : 1));
  return hough;
}

TallyHoughResult tally_hough_result(const TallyHoughPlan *plan, void *memory, size_t *size) {
  const TallyHough *hough = &plan->hough;
  TallyHoughResult result = {.inked_pitch =
                                 tally_divide_up(MAX(hough->edges.width, hough->edges.height), 32)};
  TallyArena arena = {memory, 0};
  result.counts = tally_arena_take(&arena, 1, sizeof *result.counts);
  result.lines = tally_arena_take(&arena, hough->max_lines, sizeof *result.lines);
  result.inked = tally_arena_take(&arena, hough->max_lines, sizeof(uint32_t) * result.inked_pitch);
  if (plan->keep_mask)
    result.mask = tally_arena_take(&arena, tally_mask_words(&hough->edges), sizeof(uint32_t));
  if (plan->keep_accumulator)
    result.accumulator =
        tally_arena_take(&arena, tally_cell_at(hough, hough->angle_count, 0), sizeof(uint32_t));
  *size = arena.used;
  return result;
}

typedef struct {
  const TallyHoughPlan *plan;
  TallyHoughReader read;
  void *context;
} Collector;

static gboolean collect(void *context, const TallyTile *tile, GError **error) {
  const Collector *collector = context;
  size_t size;
  const TallyHoughResult result = tally_hough_result(collector->plan, tile->result, &size);
  return collector->read(collector->context, &collector->plan->hough, &result, error);
}

static gboolean check_accumulator(const TallyJob *job, const TallyHough *hough, size_t bytes,
                                  GError **error) {
  g_autoptr(GError) problem = NULL;
  tally_check_memory((double)bytes, tally_job_memory(job), &problem);
  if (!problem && tally_most_peaks(hough) > G_MAXINT / 2)
    tally_set_error(&problem, TALLY_ERROR_LIMIT,
                    _("This needs %zu MB of memory, and more cells than Tally can number"),
                    bytes >> 20);
  return !problem || tally_fail(error, TALLY_ERROR_LIMIT,
                                _("The accumulator of %d×%d cells is too large. %s. Raise "
                                  "angle-step or rho-step, or narrow angle-range"),
                                hough->angle_count, hough->rows, problem->message);
}

static gboolean run_levelled(TallyJob *job, TallySource *source, TallySource *mask,
                             const TallyHoughRequest *request, TallyHoughReader read, void *context,
                             GError **error) {
  const TallyImageInfo *image = &source->info;
  TallyHoughPlan plan = {plan_hough(image, request), request->keep_mask, request->keep_accumulator};
  const size_t voting_bytes =
      sizeof(uint32_t) * tally_cell_at(&plan.hough, request->angle_count, 0) +
      (request->max_lines ? 2 * sizeof(TallyPeak) * tally_most_peaks(&plan.hough) : 0);
  if (!check_accumulator(job, &plan.hough, voting_bytes, error))
    return FALSE;
  g_autofree TallyAngle *angles = g_new(TallyAngle, request->angle_count);
  for (int i = 0; i < request->angle_count; i++)
    angles[i] = plan_angle(&plan.hough, request->angles[i]);
  plan.hough.angles = angles;

  const gboolean canny = request->edges == TALLY_EDGES_CANNY;
  const double voting_share = 0.06 * (2.0 * plan.hough.vote_window + 1) / TALLY_ORIENTATIONS;
  TallyStage stage = {
      .name = "hough",
      .plan = &plan,
      .inputs = {source, mask},
      .area = tally_image_bounds(image),
      .step = 1,
      .whole = TRUE,
      .cpu_scratch = {voting_bytes, 0,
                      sizeof(TallyPoint) + 1 +
                          (canny ? 2 * sizeof(uint16_t) + sizeof(uint32_t) : 0)},
      .cpu_nanoseconds_per_cell = (canny ? 12 : 1) + voting_share * request->angle_count,
      .reference = tally_hough_reference,
      .tuned = tally_hough_tuned,
      .collect = collect,
      .collector = &(Collector){&plan, read, context},
  };
  tally_hough_result(&plan, NULL, &stage.result.fixed);
  return tally_job_run_stage(job, &stage, error);
}

gboolean tally_hough_run(TallyJob *job, TallySource *source, TallySource *mask,
                         const TallyHoughRequest *request, TallyHoughReader read, void *context,
                         GError **error) {
  const TallyImageInfo *image = &source->info;
  if (image->red == TALLY_NO_BAND)
    return tally_fail(error, TALLY_ERROR_INPUT, _("The %d bands are neither grey nor RGB"),
                      image->bands);
  if (tally_rect_area(tally_image_bounds(image)) > G_MAXINT)
    return tally_fail(error, TALLY_ERROR_LIMIT,
                      _("The image is %d×%d pixels, and this filter's limit is %d pixels"),
                      image->width, image->height, G_MAXINT);
  g_auto(TallyLevelled) levelled = {0};
  if (!tally_level_samples(job, source, mask, !request->has_thresholds, &levelled, error))
    return FALSE;
  return levelled.picture
             ? run_levelled(job, levelled.picture, levelled.mask, request, read, context, error)
             : run_levelled(job, source, mask, request, read, context, error);
}

typedef struct {
  TallySource source;
  const TallyEdgePlan *plan;
  const uint32_t *mask;
} EdgeSource;

static gboolean read_edges(TallySource *source, TallyRect rect, void *pixels,
                           GError **error G_GNUC_UNUSED) {
  const EdgeSource *edges = (EdgeSource *)source;
  uint8_t *out = pixels;
  for (int y = rect.y; y < rect.y + rect.height; y++) {
    const uint32_t *row = edges->mask + tally_word_at(edges->plan, 0, y);
    for (int x = rect.x; x < rect.x + rect.width; x++)
      *out++ = row[x >> 5] >> (x & 31) & 1 ? UINT8_MAX : 0;
  }
  return TRUE;
}

TallySource *tally_edge_source_new(const TallyEdgePlan *plan, const uint32_t *mask) {
  const EdgeSource edges = {{tally_picture_info(plan->width, plan->height, 1, TALLY_U8), read_edges,
                             tally_source_free_plain, NULL, NULL},
                            plan,
                            mask};
  return g_memdup2(&edges, sizeof edges);
}
