#include "driver/files/bands.h"

#include "driver/files/profiles.h"

#include <math.h>

double tally_white_of_format(VipsBandFormat format) {
  return vips_band_format_isint(format)
             ? ldexp(1, 8 * (int)vips_format_sizeof(format) - !vips_band_format_isuint(format)) - 1
             : 1;
}

double tally_white_of(VipsImage *image) {
  return tally_white_of_format(vips_image_get_format(image));
}

gboolean tally_has_alpha(VipsImage *image) {
  return vips_image_get_bands(image) == 2 || vips_image_get_bands(image) == 4;
}

gboolean tally_split_alpha(VipsImage **image, VipsImage **alpha) {
  g_autoptr(VipsImage) whole = g_steal_pointer(image);
  const int last = vips_image_get_bands(whole) - 1;
  return vips_extract_band(whole, image, 0, "n", last, NULL) == 0 &&
         vips_extract_band(whole, alpha, last, NULL) == 0;
}

gboolean tally_join_bands(VipsImage **image, VipsImage *more) {
  if (!more)
    return TRUE;
  g_autoptr(VipsImage) first = g_steal_pointer(image);
  return vips_bandjoin2(first, more, image, NULL) == 0;
}

gboolean tally_grey_to_rgb(VipsImage **image) {
  g_autoptr(VipsImage) original = g_steal_pointer(image);
  g_autoptr(VipsImage) grey = NULL;
  g_autoptr(VipsImage) joined = NULL;
  if (vips_extract_band(original, &grey, 0, NULL) ||
      vips_bandjoin((VipsImage *[]){grey, grey, original}, &joined, 3, NULL) ||
      vips_copy(joined, image, "interpretation", tally_vips_interpretation(joined->BandFmt, TRUE),
                NULL))
    return FALSE;
  tally_widen_grey_profile(*image);
  return TRUE;
}

static gboolean round_to(VipsImage **image, VipsBandFormat format) {
  g_autoptr(VipsImage) real = g_steal_pointer(image);
  g_autoptr(VipsImage) whole = NULL;
  if (vips_band_format_isint(format) && vips_rint(real, &whole, NULL))
    return FALSE;
  return vips_cast(whole ? whole : real, image, format, NULL) == 0;
}

gboolean tally_scale_samples(VipsImage **image, double factor, VipsBandFormat format) {
  g_autoptr(VipsImage) original = g_steal_pointer(image);
  return vips_linear1(original, image, factor, 0, NULL) == 0 && round_to(image, format);
}

/* Applies "multiply" or "divide" to the colours and the share that alpha stands for. */
static gboolean weigh(VipsImage **image, const char *operation, double opaque) {
  g_autoptr(VipsImage) colours = g_steal_pointer(image);
  g_autoptr(VipsImage) alpha = NULL;
  g_autoptr(VipsImage) share = NULL;
  return tally_split_alpha(&colours, &alpha) &&
         vips_linear1(alpha, &share, 1 / opaque, 0, NULL) == 0 &&
         vips_call(operation, colours, share, image, NULL) == 0 && tally_join_bands(image, alpha);
}

gboolean tally_multiply_by_alpha(VipsImage **image, double opaque) {
  return weigh(image, "multiply", opaque);
}

gboolean tally_divide_by_alpha(VipsImage **image, VipsBandFormat format) {
  return weigh(image, "divide", tally_white_of_format(format)) && round_to(image, format);
}

gboolean tally_fill_outside(VipsImage **image, VipsImage *kept, double value) {
  g_autoptr(VipsImage) original = g_steal_pointer(image);
  g_autoptr(VipsImage) black = NULL;
  g_autoptr(VipsImage) doubles = NULL;
  g_autoptr(VipsImage) exact = NULL;
  g_autoptr(VipsImage) filling = NULL;
  g_autoptr(VipsImage) filled = NULL;
  /* vips_image_new_from_image() would round the value to a float. A result takes its metadata from
   * the first image, which is why it is inserted into the original. */
  return !(vips_black(&black, original->Xsize, original->Ysize, NULL) ||
           vips_cast_double(black, &doubles, NULL) ||
           vips_linear1(doubles, &exact, 1, value, NULL) ||
           vips_cast(exact, &filling, original->BandFmt, NULL) ||
           vips_ifthenelse(kept, original, filling, &filled, NULL) ||
           vips_insert(original, filled, image, 0, 0, NULL));
}
