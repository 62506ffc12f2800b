#include "common/depth/depth.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/depth/enlarge.h"
#include "common/depth/make.h"
#include "common/depth/params.h"
#include "common/engine/outputs.h"
#include "common/light/extremes.h"
#include "common/light/maps.h"
#include "common/light/params.h"
#include "common/light/pictures.h"

typedef struct {
  TallySource *map;
} DepthPlan;

static gboolean read_depth(TallyJob *job, TallyRoughMaps *maps, GError **error) {
  maps->depth = tally_job_map(job, &tally_param_depth);
  if (!maps->depth)
    return TRUE;
  g_autoptr(TallySource) floats =
      tally_map_as_floats(job, maps->depth, TALLY_MAP_OF_VALUES, &maps->depth->info);
  return tally_check_map(job, &tally_param_depth, TALLY_MAP_OF_VALUES, error) &&
         tally_read_depth_scale(job, floats, &maps->depth_scale, error);
}

static gboolean read_strokes(TallyJob *job, TallyRoughMaps *maps, GError **error) {
  maps->strokes = tally_job_map(job, &tally_param_strokes);
  if (!maps->strokes)
    return TRUE;
  const TallyImageInfo *info = &maps->strokes->info;
  if (info->alpha == TALLY_NO_BAND && !info->has_nodata && !tally_type_is_float(info->type))
    tally_job_warn(job, "%s",
                   _("strokes: it has no transparency, so all of it counts as painted. Paint on a "
                     "transparent layer"));
  return tally_check_map(job, &tally_param_strokes, TALLY_MAP_OF_VALUES, error);
}

static gboolean read_subject(TallyJob *job, TallyRoughMaps *maps, GError **error) {
  maps->subject = tally_job_map(job, &tally_param_rough_subject);
  if (!maps->subject)
    return TRUE;
  float extremes[2];
  if (!tally_check_map(job, &tally_param_rough_subject, TALLY_MAP_OF_VALUES, error) ||
      !tally_survey_map(job, maps->subject, (TallyMapReading){0}, extremes, error))
    return FALSE;
  const TallyMapScale scale = tally_scale_of(maps->subject);
  if (tally_map_share(scale, extremes[1]) < 0.5F)
    return tally_fail(error, TALLY_ERROR_INPUT,
                      _("subject: it marks nothing. Make the subject white and the rest black"));
  if (tally_map_share(scale, extremes[0]) >= 0.5F)
    return tally_fail(
        error, TALLY_ERROR_INPUT,
        _("subject: it marks the whole picture. Make the subject white and the rest black"));
  return TRUE;
}

static gboolean plan_depth(TallyJob *job, void *own, GError **error) {
  DepthPlan *plan = own;
  TallyRoughMaps maps = {0};
  if (!tally_options_is_auto(job->options, &tally_param_edge_reach))
    maps.reach = tally_options_int(job->options, &tally_param_edge_reach);
  if (!tally_check_holds_light(&job->source->info, error) || !read_depth(job, &maps, error) ||
      !read_strokes(job, &maps, error) || !read_subject(job, &maps, error))
    return FALSE;
  plan->map = tally_make_map(job, &maps, error);
  tally_job_declare_output(job, &(TallyOutputInfo){.name = "image",
                                                   .kind = TALLY_OUTPUT_GREY_MAP,
                                                   .image = tally_picture_info(0, 0, 1, TALLY_U16),
                                                   .step = 1});
  return plan->map != NULL;
}

static gboolean run(TallyJob *job, const void *own, GError **error) {
  const DepthPlan *plan = own;
  tally_job_add_record(job);
  if (!tally_job_wants_output(job, 0))
    return TRUE;
  TallySink *sink = tally_job_open_output(job, 0, error);
  return sink && tally_write_enlarged_map(job, plan->map, TALLY_U16, sink, error);
}

static void clear_plan(void *own) {
  tally_source_free(((DepthPlan *)own)->map);
}

static gboolean check(const TallyOptions *options, GError **error) {
  return tally_has_depth(options) || !tally_options_is_default(options, &tally_param_strokes) ||
         !tally_options_is_default(options, &tally_param_rough_subject) ||
         tally_fail(error, TALLY_ERROR_OPTION,
                    _("depth needs something to start from: a depth map, strokes or a subject"));
}

const TallyFilter tally_depth_filter = {
    .name = "depth",
    .label = N_("Make Depth Map"),
    .help = N_("Make a depth map that follows the picture's edges, from a coarse map, a few "
               "strokes or a rough selection"),
    .example = "--depth coarse.png photo.jpg depth.png",
    .flags = TALLY_FILTER_WINDOWED,
    .result = TALLY_OUTPUT_GREY_MAP,
    .params = (const TallyParam *const[]){&tally_param_depth, &tally_param_invert_depth,
                                          &tally_param_strokes, &tally_param_rough_subject,
                                          &tally_param_edge_reach, &tally_param_depth_kind,
                                          &tally_param_depth_range, &tally_param_stretch_maps,
                                          &tally_param_region, NULL},
    .check = check,
    .plan_size = sizeof(DepthPlan),
    .plan = plan_depth,
    .run = run,
    .clear = clear_plan,
};
