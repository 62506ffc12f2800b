#include "common/select/select-texture.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/depth/enlarge.h"
#include "common/engine/outputs.h"
#include "common/light/params.h"
#include "common/light/pictures.h"
#include "common/select/classify.h"
#include "common/select/marks.h"
#include "common/select/outline.h"
#include "common/select/params.h"

typedef struct {
  int window;
  TallySource *mask;
} SelectPlan;

static gboolean plan_selection(TallyJob *job, void *own, GError **error) {
  SelectPlan *plan = own;
  const TallyImageInfo *image = &job->source->info;
  if (!tally_check_holds_light(image, error))
    return FALSE;
  plan->window = tally_options_is_auto(job->options, &tally_param_texture_window)
                     ? tally_usual_window(image)
                     : tally_options_int(job->options, &tally_param_texture_window);
  const TallyPatches patches = tally_patches_for(image, plan->window);
  g_autofree uint8_t *marks = tally_read_marks(job, &patches, error);
  const TallyPatchFeatures *features = marks ? tally_patch_features(job, &patches, error) : NULL;
  g_autofree TallyDepthCell *verdicts =
      features ? tally_classify_patches(job, features, marks, error) : NULL;
  plan->mask = verdicts ? tally_outline_patches(job, features, verdicts, error) : NULL;
  tally_job_declare_output(job, &(TallyOutputInfo){.name = "image",
                                                   .kind = TALLY_OUTPUT_MASK,
                                                   .image = tally_picture_info(0, 0, 1, TALLY_U8),
                                                   .step = 1});
  return plan->mask != NULL;
}

static gboolean run(TallyJob *job, const void *own, GError **error) {
  const SelectPlan *plan = own;
  tally_record_add(tally_job_add_record(job), "window", g_variant_new_int32(plan->window),
                   TALLY_IN_JSON);
  if (!tally_job_wants_output(job, 0))
    return TRUE;
  TallySink *sink = tally_job_open_output(job, 0, error);
  return sink && tally_write_enlarged_map(job, plan->mask, TALLY_U8, sink, error);
}

static void clear_plan(void *own) {
  tally_source_free(((SelectPlan *)own)->mask);
}

static gboolean check(const TallyOptions *options, GError **error) {
  return tally_has_sample(options) ||
         tally_fail(error, TALLY_ERROR_OPTION,
                    _("There is no sample. Mark some of the texture to select, with a mask or a "
                      "stroke"));
}

const TallyFilter tally_select_texture_filter = {
    .name = "select-texture",
    .label = N_("Select by Texture"),
    .help = N_("Select all that has the texture of a sample, as a soft mask that follows the "
               "picture's edges"),
    .example = "--sample this.png --avoid not-this.png photo.png mask.png",
    .flags = TALLY_FILTER_WINDOWED,
    .result = TALLY_OUTPUT_MASK,
    .params = (const TallyParam *const[]){&tally_param_sample, &tally_param_avoid,
                                          &tally_param_texture_tolerance,
                                          &tally_param_texture_window, &tally_param_colour_weight,
                                          &tally_param_mask_use, &tally_param_brush_strokes,
                                          &tally_param_stretch_maps, &tally_param_region, NULL},
    .check = check,
    .plan_size = sizeof(SelectPlan),
    .plan = plan_selection,
    .run = run,
    .clear = clear_plan,
};
