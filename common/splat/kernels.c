#include "common/splat/kernels.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/base/real.h"
#include "common/engine/transfer.h"
#include "common/light/maps.h"
#include "common/splat/params.h"
#include "common/stamps/apertures.h"

static void deposit(const TallyKernel *kernel, double x, double y, double weight) {
  x = CLAMP(x, -kernel->reach, kernel->reach);
  y = CLAMP(y, -kernel->reach, kernel->reach);
  const int left = (int)floor(x), top = (int)floor(y);
  for (int corner = 0; corner < 4; corner++) {
    const int dx = left + corner % 2, dy = top + corner / 2;
    const double share = (1 - fabs(dx - x)) * (1 - fabs(dy - y));
    if (share > 0)
      *tally_kernel_at(kernel, dx, dy) += (float)(weight * share);
  }
}

/* `fading` rays dim towards their tips. */
static void draw_rays(const TallyKernel *kernel, double radius, double degrees, int count,
                      gboolean fading) {
  const int samples = (int)ceil(8 * radius) + 1;
  const double length = fmax(radius, 0.5);
  for (int ray = 0; ray < count; ray++) {
    const double angle = degrees * (G_PI / 180) + 2 * G_PI * ray / count, cosine = cos(angle),
                 sine = sin(angle);
    for (int i = 0; i < samples; i++) {
      const double along = (i + 0.5) / samples;
      deposit(kernel, along * radius * cosine, -along * radius * sine,
              (fading ? (1 - along) * (1 - along) : 1) * length / samples);
    }
  }
}

static float bell_at(double radius, int dx, int dy) {
  const double sigma = fmax(radius / 3, 1e-3), fall = 0.5 * (dx * dx + dy * dy) / (sigma * sigma);
  /* That is as far as tally_exp_negative() goes, and any weight beyond it would round to 0. */
  return fall <= 16 ? (float)tally_exp_negative(fall) : 0;
}

static void draw_bell(const TallyKernel *kernel, double radius) {
  for (int dy = -kernel->reach; dy <= kernel->reach; dy++)
    for (int dx = -kernel->reach; dx <= kernel->reach; dx++)
      *tally_kernel_at(kernel, dx, dy) = bell_at(radius, dx, dy);
}

static gboolean shape_kernel(TallyKernel *kernel, const TallyOptions *options, double scale,
                             GError **error) {
  const double radius = scale * tally_options_real(options, &tally_param_stamp_radius),
               degrees = tally_options_real(options, &tally_param_rotation);
  const TallyShape shape = radius == 0 ? TALLY_SHAPE_GAUSSIAN
                                       : (TallyShape)tally_options_int(options, &tally_param_shape);
  if (shape == TALLY_SHAPE_DISC)
    return tally_aperture_kernel(kernel, (TallyAperture){.radius = radius}, error);
  if (!tally_kernel_init(kernel, (int)ceil(radius), error))
    return FALSE;
  if (shape == TALLY_SHAPE_GAUSSIAN)
    draw_bell(kernel, radius);
  else if (shape == TALLY_SHAPE_STAR)
    draw_rays(kernel, radius, degrees, tally_options_int(options, &tally_param_points), TRUE);
  else
    draw_rays(kernel, radius, degrees, 2, FALSE);
  return TRUE;
}

static gboolean check_size(int width, int height, GError **error) {
  return MAX(width, height) / 2 <= TALLY_MAX_REACH ||
         tally_fail(error, TALLY_ERROR_LIMIT, _("The kernel is %d×%d, and the limit is %d a side"),
                    width, height, 2 * TALLY_MAX_REACH + 1);
}

static gboolean from_rows(TallyKernel *kernel, const float *values, int width, int height,
                          int stride, GError **error) {
  if (!tally_kernel_init(kernel, MAX(width, height) / 2, error))
    return FALSE;
  for (int i = 0; i < width * height; i++)
    *tally_kernel_at(kernel, i % width - width / 2, i / width - height / 2) =
        values[(ptrdiff_t)i * stride];
  return TRUE;
}

/* A picture of light is decoded as the image is, so that a lone pixel reproduces it. */
static int picture_kernels(TallyJob *job, TallySource *picture, TallyKernel kernels[3],
                           GError **error) {
  const TallyImageInfo *info = &picture->info;
  if (!tally_check_map_holds_light(&tally_param_kernel, info, error) ||
      !check_size(info->width, info->height, error))
    return 0;
  const TallyCoding coding = tally_light_map_coding(job, info);
  const size_t count = tally_rect_area(tally_image_bounds(info));
  g_autoptr(TallySource) floats = tally_map_as_floats(job, picture, TALLY_MAP_OF_COLOURS, info);
  g_autofree TallyLight *lights = tally_allocate(count, sizeof *lights, error);
  if (!lights || !tally_job_read(job, floats, tally_image_bounds(info), lights, error))
    return 0;
  gboolean colour = FALSE;
  for (size_t i = 0; i < count; i++) {
    lights[i] = tally_decode(&coding, lights, i);
    if (job->source->info.red == job->source->info.green)
      lights[i].part[0] = (lights[i].part[0] + lights[i].part[1] + lights[i].part[2]) / 3;
    else
      colour |= lights[i].part[0] != lights[i].part[1] || lights[i].part[0] != lights[i].part[2];
  }
  for (int i = 0; i < (colour ? 3 : 1); i++)
    if (!from_rows(&kernels[i], (const float *)lights + i, info->width, info->height, 4, error))
      return 0;
  return colour ? 3 : 1;
}

static gboolean typed_kernel(TallyKernel *kernel, const char *text, GError **error) {
  g_auto(TallyList) weights = TALLY_LIST_OF(float);
  int width;
  if (!tally_parse_weights(text, &weights, &width, error))
    return FALSE;
  const int height = (int)weights.count / width;
  return check_size(width, height, error) &&
         from_rows(kernel, weights.items, width, height, 1, error);
}

int tally_read_kernels(TallyJob *job, TallyKernel kernels[3], GError **error) {
  if (tally_job_map(job, &tally_param_kernel))
    return picture_kernels(job, tally_job_map(job, &tally_param_kernel), kernels, error);
  const char *weights = tally_options_text(job->options, &tally_param_weights);
  const gboolean made = *weights ? typed_kernel(kernels, weights, error)
                                 : shape_kernel(kernels, job->options, 1, error);
  return made ? 1 : 0;
}

static gboolean has_shape(TallyJob *job, TallyShape shape) {
  return !tally_job_map(job, &tally_param_kernel) &&
         !*tally_options_text(job->options, &tally_param_weights) &&
         tally_options_int(job->options, &tally_param_shape) == (int)shape;
}

gboolean tally_kernel_is_round(TallyJob *job) {
  return has_shape(job, TALLY_SHAPE_DISC) || has_shape(job, TALLY_SHAPE_GAUSSIAN);
}

gboolean tally_kernel_is_gaussian(TallyJob *job) {
  return has_shape(job, TALLY_SHAPE_GAUSSIAN) &&
         tally_options_real(job->options, &tally_param_stamp_radius) > 0;
}

gboolean tally_draw_scaled_shape(TallyKernel *kernel, const TallyOptions *options, double scale,
                                 double sum, GError **error) {
  if (!shape_kernel(kernel, options, scale, error))
    return FALSE;
  const double factor = sum / tally_kernel_sum(kernel);
  for (size_t i = 0; i < tally_kernel_size(kernel); i++)
    kernel->weights[i] = (float)(kernel->weights[i] * factor);
  return TRUE;
}

static double sum_across_bell(double radius) {
  const int reach = (int)ceil(radius);
  double sum = 0;
  for (int dx = -reach; dx <= reach; dx++)
    sum += bell_at(radius, dx, 0);
  return sum;
}

gboolean tally_read_gaussian(TallyGaussian *gaussian, const TallyOptions *options, double scale,
                             double brightest, GError **error) {
  enum { TOTAL = 1 << TALLY_GAUSSIAN_BITS, SUM_BITS = 62 /* which leaves one to spare */ };
  const double full_radius = tally_options_real(options, &tally_param_stamp_radius),
               radius = scale * full_radius, sum = sum_across_bell(radius),
               full_sum = sum_across_bell(full_radius);
  const int reach = (int)ceil(radius), bits = SUM_BITS - 1 - ilogb(brightest);
  int32_t *weights =
      tally_allocate_zeros(tally_gaussian_runs(reach), TALLY_GAUSSIAN_RUN * sizeof *weights, error);
  if (!weights)
    return FALSE;
  double tail = 0;
  /* Rounding the running sum, and not each weight, keeps the total exact. */
  int32_t given = 0;
  for (int dx = reach; dx > 0; dx--) {
    tail += bell_at(radius, dx, 0);
    weights[reach - dx] = weights[reach + dx] = (int32_t)rint(tail / sum * TOTAL) - given;
    given += weights[reach + dx];
  }
  weights[reach] = TOTAL - 2 * given;
  *gaussian = (TallyGaussian){.reach = reach,
                              .scale = ldexpf(1, bits - TALLY_GAUSSIAN_BITS),
                              .unit = ldexpf(1, -bits),
                              .brightness = tally_options_int(options, &tally_param_normalize)
                                                ? 1
                                                : (float)(full_sum * full_sum),
                              .weights = weights};
  return TRUE;
}

gboolean tally_transform_kernel(TallyKernel *result, const TallyKernel *kernel, double scale,
                                double degrees, int reach, GError **error) {
  if (!tally_kernel_init(result, (int)ceil(reach * scale), error))
    return FALSE;
  const double cosine = scale * cos(degrees * (G_PI / 180)),
               sine = scale * sin(degrees * (G_PI / 180));
  TALLY_FOR_WEIGHTS (i, kernel) {
    const int dx = tally_kernel_dx(kernel, i), dy = tally_kernel_dy(kernel, i);
    deposit(result, dx * cosine + dy * sine, dy * cosine - dx * sine, kernel->weights[i]);
  }
  return TRUE;
}
