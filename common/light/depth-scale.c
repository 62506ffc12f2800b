#include "common/light/depth-scale.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/base/text.h"
#include "common/light/extremes.h"
#include "common/light/maps.h"
#include "common/light/params.h"

/* Renderers mark empty sky with 1e10 or infinity. */
#define SKY_DISTANCE 1e9F
/* A map that fills less of its range than this blurs or moves next to nothing. */
#define FLAT_SHARE 0.1F

static TallyMapScale scale_between(const TallyJob *job, float far, float near) {
  if (tally_options_int(job->options, &tally_param_invert_depth))
    return (TallyMapScale){near, far == near ? 0 : 1 / (far - near)};
  return (TallyMapScale){far, far == near ? 0 : 1 / (near - far)};
}

static gboolean read_typed_range(const TallyJob *job, float range[2]) {
  double typed[2];
  if (!tally_parse_numbers(tally_options_text(job->options, &tally_param_depth_range), 2, typed))
    return FALSE;
  range[0] = (float)typed[0];
  range[1] = (float)typed[1];
  return TRUE;
}

static gboolean is_flat(TallyMapScale scale, const float values[2]) {
  return fabsf(tally_map_share(scale, values[1]) - tally_map_share(scale, values[0])) < FLAT_SHARE;
}

/* No option helps a map of one value. */
static void suggest_range(TallyJob *job, const float extremes[2]) {
  if (extremes[0] != extremes[1])
    tally_job_warn(job,
                   _("depth: its values fill little of the depth range, so it is nearly flat. Set "
                     "depth-range to %s,%s"),
                   tally_rounded_text(extremes[0], 6).text,
                   tally_rounded_text(extremes[1], 6).text);
}

static gboolean read_distances(TallyJob *job, TallySource *stored, TallyMapScale *scale,
                               GError **error) {
  float own[2], range[2];
  if (!tally_survey_map(job, stored, (TallyMapReading){.positive = true, .ceiling = SKY_DISTANCE},
                        own, error))
    return FALSE;
  if (own[1] == 0)
    return tally_fail(error, TALLY_ERROR_INPUT,
                      _("depth: it holds no distance, only zeros, negative values or empty sky"));
  if (!read_typed_range(job, range))
    memcpy(range, own, sizeof range);
  const float nearest = fminf(range[0], range[1]), farthest = fmaxf(range[0], range[1]);
  if (nearest < TALLY_LEAST_POSITIVE)
    return tally_fail(error, TALLY_ERROR_OPTION, _("depth-range: distances must be above 0"));
  /* Where all is equally far, it still stands before the sky. */
  *scale = scale_between(job, nearest == farthest ? 0 : 1 / farthest, 1 / nearest);
  if (is_flat(*scale, (float[]){1 / own[0], 1 / own[1]}))
    suggest_range(job, own);
  return TRUE;
}

/* One row is enough to clear most maps. */
static gboolean check_fixed_range(TallyJob *job, TallySource *stored, TallyMapScale scale,
                                  GError **error) {
  const TallyRect whole = tally_image_bounds(&stored->info);
  float extremes[2];
  if (!tally_survey_map_within(job, stored, (TallyMapReading){0},
                               (TallyRect){0, whole.height / 2, whole.width, 1}, extremes, error) ||
      (is_flat(scale, extremes) &&
       !tally_survey_map(job, stored, (TallyMapReading){0}, extremes, error)))
    return FALSE;
  if (is_flat(scale, extremes))
    suggest_range(job, extremes);
  return TRUE;
}

/* A sky is one value, far above all others. Nearness stays within thousands. */
static gboolean check_for_sky(TallyJob *job, TallySource *stored, TallyMapScale scale,
                              float highest, GError **error) {
  const float least_sky = 100;
  float rest[2];
  if (highest < least_sky)
    return TRUE;
  if (!tally_survey_map(job, stored, (TallyMapReading){.ceiling = fminf(highest, SKY_DISTANCE)},
                        rest, error))
    return FALSE;
  if (rest[0] != rest[1] && is_flat(scale, rest))
    tally_job_warn(job,
                   _("depth: a value of %s leaves the rest of it nearly flat. If it holds "
                     "distances, set depth-kind to distance"),
                   tally_rounded_text(highest, 6).text);
  return TRUE;
}

gboolean tally_read_depth_scale(TallyJob *job, TallySource *floats, TallyDepthScale *found,
                                GError **error) {
  TallySource *stored = tally_job_map(job, &tally_param_depth);
  const TallySampleType type = stored->info.type;
  found->distances = tally_options_int(job->options, &tally_param_depth_kind) == TALLY_DISTANCE;
  if (found->distances)
    return read_distances(job, stored, &found->scale, error);
  float range[] = {(float)tally_type_lowest(type), 0};
  range[1] = range[0] + (float)tally_span_of(type);
  const gboolean surveyed = !read_typed_range(job, range) && tally_type_is_float(type);
  if (surveyed && !tally_survey_extremes(job, floats, range, error))
    return FALSE;
  found->scale = scale_between(job, range[0], range[1]);
  return surveyed ? check_for_sky(job, stored, found->scale, range[1], error)
                  : check_fixed_range(job, stored, found->scale, error);
}
