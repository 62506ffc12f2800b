#include "driver/files/picture-source.h"

#include "common/i18n.h"
#include "common/srgb.h"
#include "driver/files/exr.h"

#include <math.h>
#include <tiffio.h>

enum { STRIP_ROWS = 64 };

typedef struct {
  TallySource source;
  VipsImage *image;
  gboolean turned;
} Picture;

static gboolean read_picture(TallySource *source, TallyRect rect, void *pixels, GError **error) {
  const size_t row_size = rect.width * tally_pixel_size(&source->info);
  VipsRegion *region = vips_region_new(((Picture *)source)->image);
  gboolean ok = TRUE;
  for (int top = 0; ok && top < rect.height; top += STRIP_ROWS) {
    const VipsRect strip = {rect.x, rect.y + top, rect.width, MIN(STRIP_ROWS, rect.height - top)};
    ok = vips_region_prepare(region, &strip) == 0;
    for (int y = top; ok && y < top + strip.height; y++)
      memcpy((char *)pixels + y * row_size, VIPS_REGION_ADDR(region, rect.x, rect.y + y), row_size);
  }
  g_object_unref(region);
  return ok || tally_vips_fail(TALLY_ERROR_INPUT, error);
}

static void free_picture(TallySource *source) {
  g_object_unref(((Picture *)source)->image);
  g_free(source);
}

/* Replaces the image by the result of an operation that takes only it. */
static gboolean apply(const char *operation, VipsImage **image) {
  VipsImage *result;
  if (vips_call(operation, *image, &result, NULL) != 0)
    return FALSE;
  g_object_unref(*image);
  *image = result;
  return TRUE;
}

/* PFM stores its bottom row first, which libvips 8.14 to 8.16 ignore and a later one may not. */
static gboolean turns_pfm_over(void) {
  static const char one_under_zero[] = "Pf\n1 2\n-1.0\n\0\0\x80\x3F\0\0\0\0";
  VipsSource *source = vips_source_new_from_memory(one_under_zero, sizeof one_under_zero - 1);
  g_autoptr(VipsImage) image = vips_image_new_from_source(source, "", NULL);
  size_t size;
  g_autofree float *rows = image ? vips_image_write_to_memory(image, &size) : NULL;
  g_object_unref(source);
  return rows && rows[0] > rows[1];
}

/* Multiplies the first bands, and keeps the type. */
static gboolean scale_bands(VipsImage **image, int bands, double factor) {
  g_autoptr(VipsImage) original = g_steal_pointer(image);
  g_autoptr(VipsImage) scaled = NULL;
  const int count = vips_image_get_bands(original);
  const VipsBandFormat format = vips_image_get_format(original);
  g_autofree double *factors = g_new(double, count);
  g_autofree double *offsets = g_new(double, count);
  for (int i = 0; i < count; i++) {
    factors[i] = i < bands ? factor : 1;
    offsets[i] = vips_band_format_isint(format) ? 0.5 : 0;
  }
  return vips_linear(original, &scaled, factors, offsets, count, NULL) == 0 &&
         vips_cast(scaled, image, format, NULL) == 0;
}

/* What libvips takes for opaque when it unpremultiplies this: 255 even for some floats. */
static double assumed_opaque(VipsImage *image) {
  g_autoptr(VipsImage) ones =
      vips_image_new_from_image(image, (double[]){1, 1, 1, 1}, MIN(4, vips_image_get_bands(image)));
  g_autofree double *pixel = NULL;
  int bands;
  return ones && apply("unpremultiply", &ones) &&
                 vips_getpoint(ones, &pixel, &bands, 0, 0, NULL) == 0
             ? pixel[0]
             : 1;
}

/* Deep measurements keep their stored values, as they do in a 12-bit TIFF. */
static gboolean correct_white(const TallyInput *input, int page, VipsImage **image) {
  const TallyTiffPage *tiff = tally_input_tiff_page(input, page);
  const VipsBandFormat format = vips_image_get_format(*image);
  const int bands = vips_image_get_bands(*image);
  double white = 0;
  if (!vips_band_format_isint(format))
    return !tiff || !tiff->premultiplied ||
           scale_bands(image, bands - 1, 1 / assumed_opaque(*image));
  if (vips_image_get_typeof(*image, "ppm-max-value"))
    vips_image_get_double(*image, "ppm-max-value", &white);
  const gboolean shown = input->reading == TALLY_READ_PICTURE ||
                         (format == VIPS_FORMAT_UCHAR && input->reading != TALLY_READ_INDICES);
  if (!shown || white < 1 || white == tally_white_of(*image))
    return TRUE;
  const gboolean ok = scale_bands(image, bands, tally_white_of(*image) / white);
  if (ok)
    vips_image_remove(*image, "ppm-max-value");
  return ok;
}

static gboolean to_plain_samples(const char *loader, VipsImage **image) {
  if (vips_image_get_coding(*image) == VIPS_CODING_RAD && !apply("rad2float", image))
    return FALSE;
  const VipsInterpretation space = vips_image_guess_interpretation(*image);
  if (space == VIPS_INTERPRETATION_CMYK || space == VIPS_INTERPRETATION_LAB ||
      space == VIPS_INTERPRETATION_LABQ || space == VIPS_INTERPRETATION_LABS) {
    g_autoptr(VipsImage) original = g_steal_pointer(image);
    if (vips_colourspace(original, image, VIPS_INTERPRETATION_sRGB, NULL) != 0)
      return FALSE;
  }

  if (tally_vips_handles(loader, "Ppm") && vips_image_get_format(*image) == VIPS_FORMAT_FLOAT &&
      turns_pfm_over()) {
    g_autoptr(VipsImage) original = g_steal_pointer(image);
    if (vips_flip(original, image, VIPS_DIRECTION_VERTICAL, NULL) != 0)
      return FALSE;
  }
  return apply("autorot", image);
}

static gboolean describe(VipsImage *image, TallyImageInfo *info, GError **error) {
  static const VipsBandFormat formats[] = {VIPS_FORMAT_UCHAR, VIPS_FORMAT_CHAR,  VIPS_FORMAT_USHORT,
                                           VIPS_FORMAT_SHORT, VIPS_FORMAT_UINT,  VIPS_FORMAT_INT,
                                           VIPS_FORMAT_FLOAT, VIPS_FORMAT_DOUBLE};
  const int bands = vips_image_get_bands(image);
  for (int type = 0; type < TALLY_SAMPLE_TYPES; type++)
    if (formats[type] == vips_image_get_format(image)) {
      *info = (bands <= 4 ? tally_picture_info : tally_raster_info)(
          vips_image_get_width(image), vips_image_get_height(image), bands, (TallySampleType)type);
      return TRUE;
    }
  return tally_fail(error, TALLY_ERROR_INPUT,
                    _("It holds complex numbers. Convert it to amplitude or intensity first"));
}

static VipsImage *load(TallyInput *input, int page) {
  const TallyTiffPage *tiff = tally_input_tiff_page(input, page);
  const gboolean framed = tally_vips_handles(input->loader, "Gif|Webp|Heif|Pdf");
  if (tally_vips_handles(input->loader, "Openexr"))
    return tally_exr_load(input, page);
  VipsImage *image = tally_vips_load(input->loader, input->path,
                                     tiff     ? tiff->directory
                                     : framed ? page
                                              : -1);
  if (image && framed)
    input->pages = vips_image_get_n_pages(image);
  return image;
}

TallySource *tally_picture_open(TallyInput *input, int page, GError **error) {
  const TallyTiffPage *tiff = tally_input_tiff_page(input, page);
  /* libvips 8.14 misreads such strips without a word. */
  if (tiff && tiff->band_separate && tiff->samples > 1 && tiff->photometric != PHOTOMETRIC_RGB) {
    tally_set_error(error, TALLY_ERROR_INPUT,
                    _("This filter cannot read a TIFF whose grey bands are stored apart. Save it "
                      "pixel-interleaved"));
    return NULL;
  }
  g_autoptr(VipsImage) image = load(input, page);
  const gboolean turned = image && vips_image_get_orientation(image) != 1;
  if (!image || !correct_white(input, page, &image) || !to_plain_samples(input->loader, &image)) {
    tally_vips_fail(TALLY_ERROR_INPUT, error);
    return NULL;
  }
  Picture picture = {{.read = read_picture, .free = free_picture}, image, turned};
  if (!describe(image, &picture.source.info, error))
    return NULL;
  g_object_ref(image);
  return g_memdup2(&picture, sizeof picture);
}

gboolean tally_picture_was_turned(const TallySource *source) {
  return source->read == read_picture && ((const Picture *)source)->turned;
}

double tally_white_of(VipsImage *image) {
  const VipsBandFormat format = vips_image_get_format(image);
  return vips_band_format_isint(format)
             ? ldexp(1, 8 * (int)vips_format_sizeof(format) - !vips_band_format_isuint(format)) - 1
             : 1;
}

VipsImage *tally_picture_with(TallySource *picture, gboolean colour, gboolean alpha) {
  VipsImage *image = g_object_ref(((Picture *)picture)->image);
  if (alpha && picture->info.alpha == TALLY_NO_BAND) {
    g_autoptr(VipsImage) opaque = image;
    vips_bandjoin_const1(opaque, &image, tally_white_of(opaque), NULL);
  }
  if (colour && picture->info.red == picture->info.green) {
    const TallySampleType type = picture->info.type;
    g_autoptr(VipsImage) original = image;
    g_autoptr(VipsImage) grey = NULL;
    g_autoptr(VipsImage) joined = NULL;
    vips_extract_band(original, &grey, 0, NULL);
    vips_bandjoin((VipsImage *[]){grey, grey, original}, &joined, 3, NULL);
    vips_copy(joined, &image, "interpretation",
              tally_type_is_float(type) ? VIPS_INTERPRETATION_scRGB
              : type == TALLY_U16       ? VIPS_INTERPRETATION_RGB16
                                        : VIPS_INTERPRETATION_sRGB,
              NULL);
    vips_image_remove(image, VIPS_META_ICC_NAME); /* it describes grey */
  }
  return image;
}

void tally_colour_samples(VipsImage *image, const double rgba[4], double samples[4]) {
  const double white = tally_white_of(image), grey = tally_luma_of(rgba[0], rgba[1], rgba[2]);
  const double *shares = vips_image_get_bands(image) > 2 ? rgba : (double[]){grey, rgba[3], 0, 0};
  for (int i = 0; i < 4; i++)
    samples[i] = white > 1 ? round(white * shares[i]) : shares[i];
}

VipsImage *tally_picture_like(TallySource *picture, const TallyImageInfo *info, VipsImage *bytes) {
  g_autoptr(VipsImage) model = tally_picture_with(picture, info->bands > 2, FALSE);
  const gboolean light = tally_type_is_float(info->type) && info->bands > 2;
  VipsImage *image;
  if (vips_copy(bytes, &image, "bands", info->bands, "format", vips_image_get_format(model),
                "interpretation",
                light ? VIPS_INTERPRETATION_scRGB : vips_image_get_interpretation(model), "xres",
                vips_image_get_xres(model), "yres", vips_image_get_yres(model), NULL) != 0)
    return NULL;
  g_auto(GStrv) fields = vips_image_get_fields(model);
  for (char **field = fields; *field; field++) {
    g_auto(GValue) value = G_VALUE_INIT;
    if (!vips_image_get_typeof(image, *field) && vips_image_get(model, *field, &value) == 0)
      vips_image_set(image, *field, &value);
  }
  return image;
}
