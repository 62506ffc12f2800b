#include "driver/files/rotation.h"

#include "driver/files/picture-source.h"

#include <math.h>

VipsImage *tally_rotate(TallySource *picture, const TallyTurn *turn, GError **error) {
  const TallyImageInfo *info = &picture->info;
  const double cosine = cos(turn->degrees * (G_PI / 180)), sine = sin(turn->degrees * (G_PI / 180));
  int width = info->width, height = info->height;
  tally_turned_size(turn, &width, &height);
  g_autoptr(VipsImage) source = tally_picture_with(picture, FALSE, turn->background[3] < 1);
  double samples[4];
  tally_colour_samples(source, turn->background, samples);
  const double white = tally_white_of(source), opacity = turn->background[3];
  const int bands = vips_image_get_bands(source);
  const gboolean has_alpha = bands % 2 == 0;

  /* libvips's own premultiplying takes a float's alpha to run to 255. */
  g_autoptr(VipsImage) owner = vips_image_new();
  VipsImage **steps = (VipsImage **)vips_object_local_array(VIPS_OBJECT(owner), 4);
  for (int band = 0; has_alpha && band < bands - 1; band++)
    samples[band] *= opacity;
  VipsArrayInt *area = vips_array_int_newv(4, 0, 0, width, height);
  VipsArrayDouble *background = vips_array_double_new(samples, bands);
  VipsInterpolate *bicubic = vips_interpolate_new("bicubic");
  VipsImage *result = NULL;
  const gboolean failed =
      (has_alpha ? vips_premultiply(source, &steps[0], "max_alpha", white, NULL)
                 : vips_copy(source, &steps[0], NULL)) ||
      vips_affine(steps[0], &steps[1], cosine, -sine, sine, cosine, "interpolate", bicubic, "oarea",
                  area, "idx", -(info->width - 1) / 2.0, "idy", -(info->height - 1) / 2.0, "odx",
                  (width - 1) / 2.0, "ody", (height - 1) / 2.0, "background", background,
                  "premultiplied", TRUE, NULL) ||
      (has_alpha ? vips_unpremultiply(steps[1], &steps[2], "max_alpha", white, NULL)
                 : vips_copy(steps[1], &steps[2], NULL)) ||
      (has_alpha && white > 1 ? vips_rint(steps[2], &steps[3], NULL)
                              : vips_copy(steps[2], &steps[3], NULL)) ||
      vips_cast(steps[3], &result, vips_image_get_format(source), NULL);
  vips_area_unref(VIPS_AREA(area));
  vips_area_unref(VIPS_AREA(background));
  g_object_unref(bicubic);
  if (failed)
    tally_vips_fail(TALLY_ERROR_OUTPUT, error);
  return result;
}
