#include "driver/files/rotation.h"

#include "driver/files/bands.h"
#include "driver/files/picture-source.h"

#include <math.h>

typedef struct {
  double cosine, sine;
  int width, height; /* of the result */
} Geometry;

static Geometry geometry_of(VipsImage *image, const TallyTurn *turn) {
  const double radians = turn->degrees * (G_PI / 180);
  Geometry geometry = {cos(radians), sin(radians), image->Xsize, image->Ysize};
  if (turn->degrees != 0)
    tally_turned_size(turn, &geometry.width, &geometry.height);
  return geometry;
}

/* Each band by itself. */
static gboolean resample(VipsImage **image, const TallyTurn *turn, const double *background) {
  g_autoptr(VipsImage) in = g_steal_pointer(image);
  const Geometry to = geometry_of(in, turn);
  VipsArrayInt *area = vips_array_int_newv(4, 0, 0, to.width, to.height);
  VipsArrayDouble *outside = vips_array_double_new(background, in->Bands);
  VipsInterpolate *bicubic = vips_interpolate_new("bicubic");
  const int status = vips_affine(
      in, image, to.cosine, -to.sine, to.sine, to.cosine, "interpolate", bicubic, "oarea", area,
      "idx", -(in->Xsize - 1) / 2.0, "idy", -(in->Ysize - 1) / 2.0, "odx", (to.width - 1) / 2.0,
      "ody", (to.height - 1) / 2.0, "background", outside, "premultiplied", TRUE, NULL);
  vips_area_unref(VIPS_AREA(area));
  vips_area_unref(VIPS_AREA(outside));
  g_object_unref(bicubic);
  return status == 0;
}

/* Weighted by the last band, so that what is transparent does not show. */
static gboolean resample_by_alpha(VipsImage **image, const TallyTurn *turn,
                                  const double *background) {
  const VipsBandFormat format = (*image)->BandFmt;
  return tally_multiply_by_alpha(image, tally_white_of_format(format)) &&
         resample(image, turn, background) && tally_divide_by_alpha(image, format);
}

VipsImage *tally_rotate_picture(const TallyDecoded *decoded, const TallyTurn *turn) {
  if (turn->degrees == 0)
    return g_object_ref(decoded->image);
  const double opacity = turn->background[3];
  g_autoptr(VipsImage) image = tally_picture_with(decoded, FALSE, opacity < 1);
  if (!image)
    return NULL;
  const gboolean plain_alpha = tally_has_alpha(image) && !decoded->premultiplied;
  double background[4];
  tally_colour_samples(image, turn->background, background);
  for (int band = 0; tally_has_alpha(image) && band < image->Bands - 1; band++)
    background[band] *= opacity;
  return (plain_alpha ? resample_by_alpha : resample)(&image, turn, background)
             ? g_steal_pointer(&image)
             : NULL;
}

VipsImage *tally_rotate_extra_bands(const TallyDecoded *decoded, const TallyTurn *turn) {
  g_autoptr(VipsImage) bands = g_object_ref(decoded->extra_bands);
  if (turn->degrees == 0)
    return g_steal_pointer(&bands);
  g_autofree double *zeros = g_new0(double, bands->Bands + 1);
  if (!decoded->has_nodata)
    return resample(&bands, turn, zeros) ? g_steal_pointer(&bands) : NULL;
  g_autoptr(VipsImage) alpha = NULL;
  g_autoptr(VipsImage) turned_alpha = NULL;
  return vips_extract_band(decoded->image, &alpha, decoded->image->Bands - 1, NULL) == 0 &&
                 tally_join_bands(&bands, alpha) && resample_by_alpha(&bands, turn, zeros) &&
                 tally_split_alpha(&bands, &turned_alpha)
             ? g_steal_pointer(&bands)
             : NULL;
}

void tally_rotation_to_input(VipsImage *original, const TallyTurn *turn, double to_input[6]) {
  const Geometry result = geometry_of(original, turn);
  const double x = result.width / 2.0, y = result.height / 2.0;
  const double transform[6] = {
      original->Xsize / 2.0 - result.cosine * x - result.sine * y, result.cosine, result.sine,
      original->Ysize / 2.0 + result.sine * x - result.cosine * y, -result.sine,  result.cosine};
  memcpy(to_input, transform, sizeof transform);
}
