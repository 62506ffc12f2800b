/* The `straighten` filter decides the turn; its front end makes it. */
#include "common/base/i18n.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "common/image/srgb.h"
#include "common/image/tone.h"
#include "common/lines/lines.h"
#include "common/lines/params.h"
#include "common/lines/tilt.h"
#include "common/options/shared-params.h"
#include "common/report/turn.h"

static int compare_doubles(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static gboolean border_median(TallySource *source, double rgba[4], GError **error) {
  const TallyImageInfo *image = &source->info;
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
    if (!source->read(source, sides[side], pixels + done * tally_pixel_size(image), error))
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

static gboolean choose_background(const TallyJob *job, TallyTurn *turn, GError **error) {
  double *rgba = turn->background;
  turn->background_was_given =
      tally_parse_colour(tally_options_text(job->options, &tally_param_background), rgba);
  /* No pixel leaves a GPU, so there the background stays transparent. */
  if (!turn->background_was_given)
    return job->source->gpu_reader || border_median(job->source, rgba, error);
  const TallyImageInfo *image = &job->source->info;
  for (int i = 0; (image->linear || image->tone) && i < 3; i++) {
    const double light = tally_from_srgb(rgba[i]);
    rgba[i] = image->linear ? light : tally_to_tone(&image->tone->curves[i], (float)light);
  }
  return TRUE;
}

static gboolean make_plan(TallyJob *job, void *plan, GError **error) {
  return tally_plan_tilt(job, plan, error);
}

static void clear_plan(void *plan) {
  tally_tilt_plan_clear(plan);
}

static gboolean run(TallyJob *job, const void *plan, GError **error) {
  const double least = tally_options_real(job->options, &tally_param_min_confidence);
  double angle = tally_options_real(job->options, &tally_param_angle);
  TallyTurn turn = {.canvas = (TallyCanvas)tally_options_int(job->options, &tally_param_canvas),
                    .target = (TallyTurnTarget)tally_options_int(job->options, &tally_param_turn)};
  TallyTilt tilt;
  if (!tally_measure_tilt(job, plan, &tilt, error) || !choose_background(job, &turn, error))
    return FALSE;
  if (isnan(angle) && tilt.confidence < least)
    tally_job_warn(job, _("The confidence %s is below %s, so nothing is turned"),
                   tally_number_text(tilt.confidence).text, tally_number_text(least).text);
  if (isnan(angle))
    angle = tilt.confidence < least ? 0 : tilt.degrees;
  TallyRecord *record = tally_job_add_record(job);
  record->unchanged = angle == 0;
  tally_record_add(record, "angle", g_variant_new_double(angle), TALLY_EVERYWHERE);
  tally_record_add(record, "measured-angle", g_variant_new_double(tilt.degrees), TALLY_EVERYWHERE);
  tally_record_add(record, "confidence", g_variant_new_double(tilt.confidence), TALLY_EVERYWHERE);
  turn.degrees = angle;
  tally_record_set_turn(record, &turn);
  return TRUE;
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
    .plan_size = sizeof(TallyTiltPlan),
    .plan = make_plan,
    .run = run,
    .clear = clear_plan,
};
