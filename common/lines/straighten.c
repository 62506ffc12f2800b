/* The `straighten` filter decides the turn, and makes it for a front end that takes the picture. */
#include "common/base/i18n.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "common/engine/outputs.h"
#include "common/engine/transfer.h"
#include "common/image/srgb.h"
#include "common/image/tone.h"
#include "common/lines/lines.h"
#include "common/lines/params.h"
#include "common/lines/tilt.h"
#include "common/options/shared-params.h"
#include "common/report/turn.h"
#include "common/resample/resample.h"

enum { PICTURE };

typedef struct {
  TallyTiltPlan search;
  /* Where the picture's size depends on the tilt, planning has to measure it. */
  TallyRect measured_region;
  TallyTilt measured;
} StraightenPlan;

static int compare_doubles(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static gboolean border_median(TallyJob *job, double rgba[4], GError **error) {
  const TallyImageInfo *image = &job->source->info;
  const int width = image->width, height = image->height,
            bands[] = {image->red, image->green, image->blue, image->alpha};
  const TallyRect sides[] = {
      {0, 0, width, 1}, {0, height - 1, width, 1}, {0, 0, 1, height}, {width - 1, 0, 1, height}};
  const size_t count = 2 * ((size_t)width + height);
  g_autofree char *pixels = tally_allocate(count, tally_pixel_size(image), error);
  g_autofree double *values = pixels ? tally_allocate(count, sizeof *values, error) : NULL;
  if (!values)
    return FALSE;
  for (size_t side = 0, done = 0; side < G_N_ELEMENTS(sides);
       done += tally_rect_area(sides[side++]))
    if (!tally_job_read(job, job->source, sides[side], pixels + done * tally_pixel_size(image),
                        error))
      return FALSE;
  for (int i = 0; i < 4; i++) {
    size_t kept = 0;
    for (size_t at = 0; bands[i] != TALLY_NO_BAND && at < count; at++) {
      values[kept] = tally_load_sample(pixels, image->type, at * image->bands + bands[i]);
      kept += isfinite(values[kept]) != 0;
    }
    qsort(values, kept, sizeof *values, compare_doubles);
    rgba[i] =
        kept ? values[kept / 2] / tally_nominal_white(image->type) : bands[i] == TALLY_NO_BAND;
  }
  rgba[3] = CLAMP(rgba[3], 0, 1);
  for (int i = 0; image->premultiplied && rgba[3] > 0 && i < 3; i++)
    rgba[i] /= rgba[3];
  return TRUE;
}

static gboolean choose_background(TallyJob *job, TallyTurn *turn, GError **error) {
  double *rgba = turn->background;
  turn->background_was_given =
      tally_parse_colour(tally_options_text(job->options, &tally_param_background), rgba);
  if (!turn->background_was_given) {
    /* New corners must not pass for measurements, and no pixel leaves a GPU without need. */
    const gboolean stays_transparent =
        job->source->info.alpha_marks_data ||
        (job->source->gpu_reader && !tally_job_wants_output(job, PICTURE));
    return stays_transparent || border_median(job, rgba, error);
  }
  const TallyImageInfo *image = &job->source->info;
  for (int i = 0; (image->linear || image->tone) && i < 3; i++) {
    const double light = tally_from_srgb(rgba[i]);
    rgba[i] = image->linear ? light : tally_to_tone(&image->tone->curves[i], (float)light);
  }
  return TRUE;
}

static gboolean is_declined(const TallyJob *job, TallyTilt tilt) {
  return tally_options_is_auto(job->options, &tally_param_angle) &&
         tilt.confidence < tally_options_real(job->options, &tally_param_min_confidence);
}

/* Without its matrix and background. */
static TallyTurn turn_for(const TallyJob *job, TallyTilt tilt) {
  const double given = tally_options_real(job->options, &tally_param_angle),
               measured = is_declined(job, tilt) ? 0 : tilt.degrees;
  return (TallyTurn){.degrees = isnan(given) ? measured : given,
                     .canvas = (TallyCanvas)tally_options_int(job->options, &tally_param_canvas),
                     .target = (TallyTurnTarget)tally_options_int(job->options, &tally_param_turn)};
}

static void declare_picture(TallyJob *job, const TallyTurn *turn) {
  TallyOutputInfo info = {
      .name = "image", .kind = TALLY_OUTPUT_PICTURE, .image = job->source->info, .step = 1};
  TallyImageInfo *image = &info.image;
  double rgba[4];
  if (turn->degrees != 0)
    tally_turned_size(turn, &image->width, &image->height);
  if (image->red != TALLY_NO_BAND && image->alpha == TALLY_NO_BAND &&
      tally_parse_colour(tally_options_text(job->options, &tally_param_background), rgba) &&
      rgba[3] < 1)
    image->alpha = image->bands++;
  tally_job_declare_output(job, &info);
}

static gboolean make_plan(TallyJob *job, void *own, GError **error) {
  StraightenPlan *plan = own;
  if (!tally_plan_tilt(job, &plan->search, error))
    return FALSE;
  if (tally_options_is_auto(job->options, &tally_param_angle) &&
      tally_options_int(job->options, &tally_param_canvas) != TALLY_CANVAS_KEEP) {
    if (!tally_measure_tilt(job, &plan->search, &plan->measured, error))
      return FALSE;
    plan->measured_region = job->region;
  }
  const TallyTurn turn = turn_for(job, plan->measured);
  declare_picture(job, &turn);
  return TRUE;
}

static void clear_plan(void *plan) {
  tally_tilt_plan_clear(&((StraightenPlan *)plan)->search);
}

/* About the centres of both pictures. Rounding hides the last digits of the system's sine. */
static void set_matrix(TallyTurn *turn, const TallyImageInfo *from, const TallyImageInfo *to) {
  const double radians = turn->degrees * (G_PI / 180), cosine = round(cos(radians) * 1e12) / 1e12,
               sine = round(sin(radians) * 1e12) / 1e12, x = (from->width - 1) / 2.0,
               y = (from->height - 1) / 2.0;
  const double across = (to->width - 1) / 2.0 - (cosine * x - sine * y),
               down = (to->height - 1) / 2.0 - (sine * x + cosine * y);
  const double matrix[9] = {cosine, -sine, across, sine, cosine, down, 0, 0, 1};
  for (int i = 0; i < 9; i++)
    turn->matrix[i] = matrix[i] == 0 ? 0 : matrix[i]; /* never −0 */
}

static void add_record(TallyJob *job, TallyTilt tilt, const TallyTurn *turn) {
  const double least = tally_options_real(job->options, &tally_param_min_confidence);
  if (is_declined(job, tilt))
    tally_job_warn(job, _("The confidence %s is below %s, so nothing is turned"),
                   tally_number_text(tilt.confidence).text, tally_number_text(least).text);
  TallyRecord *record = tally_job_add_record(job);
  record->unchanged = turn->degrees == 0;
  tally_record_add(record, "angle", g_variant_new_double(turn->degrees), TALLY_EVERYWHERE);
  tally_record_add(record, "measured-angle", g_variant_new_double(tilt.degrees), TALLY_EVERYWHERE);
  tally_record_add(record, "confidence", g_variant_new_double(tilt.confidence), TALLY_EVERYWHERE);
  tally_record_add(record, "transform", tally_variant_doubles(turn->matrix, 9), TALLY_IN_JSON);
  tally_record_set_turn(record, turn);
}

static gboolean run(TallyJob *job, const void *own, GError **error) {
  const StraightenPlan *plan = own;
  const TallyImageInfo picture = tally_job_output(job, PICTURE, job->region).image;
  TallyTilt tilt = plan->measured;
  if (memcmp(&job->region, &plan->measured_region, sizeof job->region) != 0 &&
      !tally_measure_tilt(job, &plan->search, &tilt, error))
    return FALSE;
  TallyTurn turn = turn_for(job, tilt);
  set_matrix(&turn, &job->source->info, &picture);
  tally_job_set_progress_span(job, TALLY_MEASURED_PROGRESS, TALLY_MEASURED_PROGRESS);
  if (!choose_background(job, &turn, error))
    return FALSE;
  add_record(job, tilt, &turn);
  if (!tally_job_wants_output(job, PICTURE) || (turn.degrees == 0 && job->front.keeps_unmoved)) {
    if (job->front.progress)
      job->front.progress(job->front.context, 1);
    return TRUE;
  }
  TallySink *sink = tally_job_open_output(job, PICTURE, error);
  tally_job_set_progress_span(job, TALLY_MEASURED_PROGRESS, 1);
  return sink &&
         tally_resample(job, job->source, turn.matrix, turn.background, &picture, sink, error);
}

const TallyFilter tally_straighten_filter = {
    .name = "straighten",
    .label = N_("Straighten"),
    .help = N_("Measure the tilt of a page or photograph, and rotate it away"),
    .example = "--batch scans/*.tif --output 'level/{stem}.{ext}'",
    .flags = TALLY_FILTER_MEASURES,
    .result = TALLY_OUTPUT_TRANSFORM,
    .params =
        (const TallyParam *const[]){&tally_param_mode, &tally_param_angle, &tally_param_max_angle,
                                    &tally_param_canvas, &tally_param_turn, &tally_param_background,
                                    &tally_param_min_confidence, &tally_param_mask, NULL},
    .plan_size = sizeof(StraightenPlan),
    .plan = make_plan,
    .run = run,
    .clear = clear_plan,
};
