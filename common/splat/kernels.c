#include "common/splat/kernels.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/light/maps.h"
#include "common/splat/params.h"
#include "common/stamps/apertures.h"

static void deposit(const TallyKernel *kernel, double x, double y, double weight) {
  x = CLAMP(x, -kernel->reach, kernel->reach);
  y = CLAMP(y, -kernel->reach, kernel->reach);
  for (int corner = 0; corner < 4; corner++) {
    const int dx = (int)floor(x) + corner % 2, dy = (int)floor(y) + corner / 2;
    const double share = (1 - fabs(dx - x)) * (1 - fabs(dy - y));
    if (share > 0)
      *tally_kernel_at(kernel, dx, dy) += (float)(weight * share);
  }
}

/* `fading` rays dim towards their tips. */
static TallyKernel rays(double radius, double degrees, int count, gboolean fading) {
  const TallyKernel kernel = tally_kernel_new((int)ceil(radius));
  const int samples = (int)ceil(8 * radius) + 1;
  for (int ray = 0; ray < count; ray++)
    for (int i = 0; i < samples; i++) {
      const double along = (i + 0.5) / samples,
                   angle = degrees * (G_PI / 180) + 2 * G_PI * ray / count;
      deposit(&kernel, along * radius * cos(angle), -along * radius * sin(angle),
              (fading ? (1 - along) * (1 - along) : 1) * fmax(radius, 0.5) / samples);
    }
  return kernel;
}

static TallyKernel bell(double radius) {
  const TallyKernel kernel = tally_kernel_new((int)ceil(radius));
  const double sigma = fmax(radius / 3, 1e-3);
  for (int dy = -kernel.reach; dy <= kernel.reach; dy++)
    for (int dx = -kernel.reach; dx <= kernel.reach; dx++)
      *tally_kernel_at(&kernel, dx, dy) = (float)exp(-0.5 * (dx * dx + dy * dy) / (sigma * sigma));
  return kernel;
}

static TallyKernel shape_kernel(const TallyOptions *options) {
  const double radius = tally_options_real(options, &tally_param_stamp_radius),
               degrees = tally_options_real(options, &tally_param_rotation);
  switch (radius == 0 ? TALLY_SHAPE_GAUSSIAN
                      : (TallyShape)tally_options_int(options, &tally_param_shape)) {
  case TALLY_SHAPE_DISC:
    return tally_aperture_kernel((TallyAperture){.radius = radius});
  case TALLY_SHAPE_GAUSSIAN:
    return bell(radius);
  case TALLY_SHAPE_STAR:
    return rays(radius, degrees, tally_options_int(options, &tally_param_points), TRUE);
  default:
    return rays(radius, degrees, 2, FALSE);
  }
}

static gboolean check_size(int width, int height, GError **error) {
  return MAX(width, height) / 2 <= TALLY_MAX_REACH ||
         tally_fail(error, TALLY_ERROR_LIMIT, _("The kernel is %d×%d, and the limit is %d a side"),
                    width, height, 2 * TALLY_MAX_REACH + 1);
}

static TallyKernel from_rows(const float *values, int width, int height, int stride) {
  const TallyKernel kernel = tally_kernel_new(MAX(width, height) / 2);
  for (int i = 0; i < width * height; i++)
    *tally_kernel_at(&kernel, i % width - width / 2, i / width - height / 2) =
        values[(ptrdiff_t)i * stride];
  return kernel;
}

/* A picture of light is decoded as the image is, so that a lone pixel reproduces it. */
static int picture_kernels(const TallyJob *job, TallySource *picture, TallyKernel kernels[3],
                           GError **error) {
  const TallyImageInfo *info = &picture->info;
  if (!tally_check_map_holds_light(&tally_param_kernel, info, error) ||
      !check_size(info->width, info->height, error))
    return 0;
  const TallyCoding coding = tally_light_map_coding(job, info);
  const size_t count = tally_rect_area(tally_image_bounds(info));
  g_autoptr(TallySource) floats = tally_float_map_new(job, picture, 4);
  g_autofree TallyLight *lights = g_new(TallyLight, count);
  if (!floats->read(floats, tally_image_bounds(info), lights, error))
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
    kernels[i] = from_rows((const float *)lights + i, info->width, info->height, 4);
  return colour ? 3 : 1;
}

int tally_read_kernels(const TallyJob *job, TallyKernel kernels[3], GError **error) {
  if (tally_job_map(job, &tally_param_kernel))
    return picture_kernels(job, tally_job_map(job, &tally_param_kernel), kernels, error);
  int width;
  g_autoptr(GArray) typed =
      tally_parse_weights(tally_options_text(job->options, &tally_param_weights), &width, NULL);
  if (typed && !check_size(width, (int)typed->len / width, error))
    return 0;
  kernels[0] = typed ? from_rows((const float *)typed->data, width, (int)typed->len / width, 1)
                     : shape_kernel(job->options);
  return 1;
}

TallyKernel tally_transform_kernel(const TallyKernel *kernel, double scale, double degrees,
                                   int reach) {
  const TallyKernel result = tally_kernel_new((int)ceil(reach * scale));
  const double cosine = scale * cos(degrees * (G_PI / 180)),
               sine = scale * sin(degrees * (G_PI / 180));
  for (int dy = -kernel->reach; dy <= kernel->reach; dy++)
    for (int dx = -kernel->reach; dx <= kernel->reach; dx++)
      if (*tally_kernel_at(kernel, dx, dy) != 0)
        deposit(&result, dx * cosine + dy * sine, dy * cosine - dx * sine,
                *tally_kernel_at(kernel, dx, dy));
  return result;
}
