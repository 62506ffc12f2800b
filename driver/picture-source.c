#include "driver/picture-source.h"

#include "common/i18n.h"

enum { STRIP_ROWS = 64 };

typedef struct {
  TallySource source;
  VipsImage *image;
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

  if (strstr(loader, "Ppm") && vips_image_get_format(*image) == VIPS_FORMAT_FLOAT &&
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

TallySource *tally_picture_open(const char *loader, const char *path, int page, int *pages,
                                GError **error) {
  const gboolean paged = strstr(loader, "Tiff") != NULL;
  g_autoptr(VipsImage) image = NULL;
  /* By default libvips fills a truncated file out with grey. */
  if (vips_call(loader, path, &image, "fail_on", VIPS_FAIL_ON_ERROR, paged ? "page" : NULL, page,
                NULL) != 0 ||
      !to_plain_samples(loader, &image)) {
    tally_vips_fail(TALLY_ERROR_INPUT, error);
    return NULL;
  }
  *pages = paged ? vips_image_get_n_pages(image) : 1;
  Picture picture = {{.read = read_picture, .free = free_picture}, image};
  if (!describe(image, &picture.source.info, error))
    return NULL;
  g_object_ref(image);
  return g_memdup2(&picture, sizeof picture);
}
