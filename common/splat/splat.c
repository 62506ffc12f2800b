/* The `splat` filter: stamps a kernel at every pixel. */
#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/light/maps.h"
#include "common/options/shared-params.h"
#include "common/splat/kernels.h"
#include "common/splat/params.h"
#include "common/stamps/scatter-stage.h"

enum {
  MOST_SIZES = 33,
  ANGLES = 72,
  MOST_TABLE_CELLS = 200000000,
  WEIGHT_TOTAL = 1 << 20, /* about what a stamp's integer weights add up to, at most */
};

typedef struct {
  TallyKernel planes[4]; /* one for all channels, or one each */
} Kernels;

static void clear_kernels(Kernels *kernels) {
  for (int i = 0; i < 4; i++)
    tally_kernel_clear(&kernels->planes[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Kernels, clear_kernels)

static gboolean normalize(Kernels *kernels, int count, GError **error) {
  double sum = 0, size = 0;
  for (int plane = 0; plane < count; plane++)
    for (size_t i = 0; i < tally_kernel_size(kernels->planes); i++) {
      sum += kernels->planes[plane].weights[i];
      size += fabsf(kernels->planes[plane].weights[i]);
    }
  if (fabs(sum) <= 1e-6 * size)
    return tally_fail(error, TALLY_ERROR_INPUT,
                      _("The kernel sums to zero, so it cannot be normalized. Turn normalize off"));
  /* A colour kernel keeps its tint. */
  for (int plane = 0; plane < count; plane++)
    for (size_t i = 0; i < tally_kernel_size(kernels->planes); i++)
      kernels->planes[plane].weights[i] =
          (float)(kernels->planes[plane].weights[i] * (count / sum));
  return TRUE;
}

/* Alpha spreads as far as light does, but is neither sharpened nor brightened. Returns the planes.
 */
static int add_alpha_plane(Kernels *kernels, int count, const TallyCoding *coding) {
  const TallyKernel *first = kernels->planes;
  const size_t size = tally_kernel_size(first);
  double total = 0;
  gboolean suits_alpha = count == 1 && fabs(tally_kernel_sum(first) - 1) < 1e-5;
  for (size_t i = 0; i < size; i++)
    suits_alpha &= first->weights[i] >= 0;
  if (!coding->alpha || suits_alpha)
    return count;
  TallyKernel *alpha = &kernels->planes[coding->colours];
  *alpha = tally_kernel_new(first->reach);
  for (size_t i = 0; i < size * count; i++) {
    alpha->weights[i % size] += fabsf(kernels->planes[i / size].weights[i % size]);
    total += fabsf(kernels->planes[i / size].weights[i % size]);
  }
  for (size_t i = 0; total > 0 && i < size; i++)
    alpha->weights[i] = (float)(alpha->weights[i] / total);
  for (; count < coding->colours; count++)
    kernels->planes[count] =
        (TallyKernel){first->reach, g_memdup2(first->weights, size * sizeof(float))};
  return count + 1;
}

/* A small kernel's weights as squares for the GPU to gather with, summed back from its stamps. */
static void list_weights(TallyScatterPlan *plan) {
  const TallyScatter *scatter = &plan->scatter;
  plan->weights =
      g_new0(int32_t, (size_t)scatter->channels * TALLY_GATHER_SIDE * TALLY_GATHER_SIDE);
  for (int channel = 0; channel < scatter->channels; channel++) {
    const TallyStamp *stamp = &scatter->stamps[channel % scatter->planes];
    for (int i = scatter->row_starts[stamp->rows];
         i < scatter->row_starts[stamp->rows + 2 * stamp->reach + 1]; i++)
      for (int dx = scatter->taps[i].dx; dx <= TALLY_GATHER_REACH; dx++)
        plan->weights[(channel * TALLY_GATHER_SIDE + scatter->taps[i].dy + TALLY_GATHER_REACH) *
                          TALLY_GATHER_SIDE +
                      dx + TALLY_GATHER_REACH] += scatter->taps[i].weight;
  }
  plan->scatter.weights = plan->weights;
}

/* Returns the most that the stamps of all sources can put on one pixel, for light of 1. */
static double add_stamps(TallyScatterPlan *plan, const Kernels *kernels, int reach) {
  const TallyScatter *scatter = &plan->scatter;
  g_auto(TallyKernel) envelope = tally_kernel_new(reach);
  for (int i = 0; i < scatter->sizes * scatter->angles * scatter->planes; i++) {
    const int angle = i / scatter->planes % scatter->angles,
              size = i / scatter->planes / scatter->angles;
    const TallyKernel *base = &kernels->planes[i % scatter->planes];
    g_auto(TallyKernel) kernel =
        tally_transform_kernel(base, scatter->sizes > 1 ? size / (scatter->sizes - 1.0) : 1,
                               360.0 * angle / scatter->angles, reach);
    const double sum = tally_kernel_sum(base);
    /* Rounding must not change a normalized sum. */
    tally_add_stamp(plan, &kernel,
                    1 << g_bit_storage(MAX(255, WEIGHT_TOTAL / tally_kernel_size(&kernel))),
                    fabs(sum - 1) < 1e-5 ? 1 : NAN);
    for (int dy = -kernel.reach; dy <= kernel.reach; dy++)
      for (int dx = -kernel.reach; dx <= kernel.reach; dx++)
        *tally_kernel_at(&envelope, dx, dy) =
            fmaxf(*tally_kernel_at(&envelope, dx, dy), fabsf(*tally_kernel_at(&kernel, dx, dy)));
  }
  return tally_kernel_sum(&envelope);
}

static gboolean plan_stamps(TallyScatterPlan *plan, const TallyJob *job, GError **error) {
  TallyScatter *scatter = &plan->scatter;
  g_auto(Kernels) kernels = {0};
  const int count = tally_read_kernels(job, kernels.planes, error);
  if (count == 0 || (tally_options_int(job->options, &tally_param_normalize) &&
                     !normalize(&kernels, count, error)))
    return FALSE;
  scatter->planes = add_alpha_plane(&kernels, count, &scatter->coding);
  const int reach = (int)ceil(kernels.planes[0].reach * (scatter->angles > 1 ? G_SQRT2 : 1));
  if (scatter->sizes > 1)
    scatter->sizes = MIN(MOST_SIZES, 4 * reach + 2);
  if ((double)scatter->sizes * scatter->angles * scatter->planes *
          (double)tally_kernel_size(kernels.planes) >
      MOST_TABLE_CELLS)
    return tally_fail(error, TALLY_ERROR_LIMIT,
                      _("The kernel is too large to keep at every size and angle. Use a smaller "
                        "one, or one map"));
  const double brightest =
      tally_type_is_float(scatter->coding.type) ? TALLY_BRIGHTEST : fmaxf(1, scatter->gain);
  /* With a bit to spare, for rounding and for the CPU's conversions. */
  tally_finish_stamps(plan, 2 * brightest * add_stamps(plan, &kernels, reach));
  const gboolean sparse = scatter->threshold > 0 && reach > 2;
  scatter->gathers = scatter->sizes * scatter->angles == 1 && !sparse &&
                     tally_options_is_default(job->options, &tally_param_method);
  if (scatter->gathers && reach <= TALLY_GATHER_REACH)
    list_weights(plan);
  return TRUE;
}

static gboolean run(TallyJob *job, const void *unplanned G_GNUC_UNUSED, GError **error) {
  const TallyOptions *options = job->options;
  g_auto(TallyScatterPlan) plan;
  g_autoptr(TallySource) sizes = NULL;
  g_autoptr(TallySource) angles = NULL;
  TallyScatter *scatter = &plan.scatter;
  tally_scatter_plan_init(&plan);
  if (!tally_coding_init(&scatter->coding, job, error) ||
      !tally_open_map(job, &tally_param_size_map, 1, &sizes, error) ||
      !tally_open_map(job, &tally_param_angle_map, 1, &angles, error))
    return FALSE;
  scatter->channels = tally_coding_bands(&scatter->coding);
  scatter->threshold = (float)tally_options_real(options, &tally_param_light_threshold);
  scatter->gain = (float)tally_options_real(options, &tally_param_gain);
  scatter->adds = !tally_options_is_default(options, &tally_param_blend);
  scatter->drops = !tally_options_is_default(options, &tally_param_border);
  if (sizes) {
    scatter->sizes = MOST_SIZES;
    scatter->size_scale = tally_scale_of(tally_job_map(job, &tally_param_size_map));
  }
  if (angles) {
    scatter->angles = ANGLES;
    scatter->angle_scale = tally_scale_of(tally_job_map(job, &tally_param_angle_map));
  }
  return plan_stamps(&plan, job, error) &&
         tally_run_scatter(job, &plan, (TallySource *[]){sizes, angles, NULL}, error);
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
    .label = N_("Splat"),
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
            &tally_param_stretch_maps, &tally_param_method, &tally_param_region, NULL},
    .check = check,
    .run = run,
};
