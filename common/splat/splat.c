#include "common/splat/splat.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/light/pictures.h"
#include "common/light/small-lights.h"
#include "common/options/shared-params.h"
#include "common/splat/cpu.h"
#include "common/splat/loops.h"
#include "common/splat/params.h"
#include "common/splat/plan.h"
#include "common/splat/reference.h"
#include "common/stamps/scatter-cpu.h"

static double cpu_nanoseconds_per_cell(const TallySplatPlan *plan) {
  const double taps = plan->table.mean_taps * plan->splat.planes;
  if (plan->separable)
    return 40 + 0.4 * tally_widest_gaussian(plan)->reach * tally_coding_bands(&plan->splat.coding);
  return 70 + taps * (plan->splat.threshold > 0 ? 0.25 : 1);
}

static gboolean run(TallyJob *job, const void *own, GError **error) {
  const TallySplatPlan *plan = own;
  TallyStage stage = tally_scatter_stage(&plan->table.stamping);
  stage.name = "splat";
  stage.plan = plan;
  stage.inputs[TALLY_SPLAT_IMAGE] = job->source;
  stage.inputs[TALLY_SPLAT_SIZES] = plan->sizes;
  stage.inputs[TALLY_SPLAT_ANGLES] = plan->angles;
  stage.cpu_nanoseconds_per_cell = cpu_nanoseconds_per_cell(plan);
  stage.reference = tally_splat_reference;
  stage.tuned = tally_splat_by_scattering;
  if (plan->separable) {
    const size_t pixel_size = sizeof(int64_t) * tally_coding_bands(&plan->splat.coding);
    stage.tuned = tally_splat_in_two_passes;
    const size_t totals = plan->splat.sizes > 1 ? pixel_size : 0;
    stage.cpu_scratch = (TallySize){.per_cell = totals, .per_pixel = pixel_size + 1};
    stage.device_scratch = (TallySize){.per_cell = totals, .per_pixel = 2 * pixel_size};
    /* A block of sums, or a row as floats and as integers. */
    stage.worker_scratch = pixel_size * MAX(TALLY_GAUSSIAN_BLOCK * TALLY_GAUSSIAN_BLOCK,
                                            2 * (job->source->info.width + 2 * job->plan->halo));
  } else if (plan->convolution.channels > 0) {
    stage.tuned = tally_splat_by_gathering;
    tally_describe_convolution(&plan->convolution, &stage);
  }
  stage.cpu_scratch.per_pixel += tally_light_count_bytes(plan->splat.light_size);
  stage.device_scratch.per_pixel += tally_light_count_bytes(plan->splat.light_size);
  return tally_open_picture(job, &stage, error) && tally_job_run_stage(job, &stage, error);
}

static gboolean check(const TallyOptions *options, GError **error) {
  return tally_options_is_default(options, &tally_param_weights) +
                 tally_options_is_default(options, &tally_param_kernel) +
                 !tally_options_was_given(options, &tally_param_shape) >=
             2 ||
         tally_fail(error, TALLY_ERROR_OPTION, _("Give only one of weights, kernel and shape"));
}

const TallyFilter tally_splat_filter = {
    .name = "splat",
    .label = N_("Stars and Glow"),
    .help = N_("Stamp a shape or kernel at every pixel, for glare, stars and streaks"),
    .example = "--shape star --radius 60 --threshold 0.9 --gain 40 --blend add night.jpg stars.jpg",
    .flags = TALLY_FILTER_WINDOWED | TALLY_FILTER_PAINTS,
    .result = TALLY_OUTPUT_PICTURE,
    .params =
        (const TallyParam *const[]){
            &tally_param_shape, &tally_param_stamp_radius, &tally_param_rotation,
            &tally_param_points, &tally_param_light_threshold, &tally_param_gain,
            &tally_param_blend, &tally_param_weights, &tally_param_kernel, &tally_param_normalize,
            &tally_param_size_map, &tally_param_angle_map, &tally_param_border, &tally_param_linear,
            &tally_param_stretch_maps, &tally_param_method, &tally_param_region,
            &tally_param_light_size, NULL},
    .check = check,
    .plan_size = sizeof(TallySplatPlan),
    .plan = tally_plan_splat,
    .run = run,
    .clear = tally_clear_splat_plan,
};
