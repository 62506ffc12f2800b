#include "driver/files/png-save.h"

#include <errno.h>
#include <math.h>
#include <png.h>
#include <stdio.h>

typedef struct {
  png_structp png;
  png_infop info;
  FILE *file;
  gboolean bilevel;
} Writer;

static void give_up(png_structp png, const char *message) {
  const Writer *writer = png_get_error_ptr(png);
  vips_error(NULL, "%s", ferror(writer->file) ? g_strerror(errno) : message);
  png_longjmp(png, 1);
}

static void ignore(png_structp png G_GNUC_UNUSED, const char *message G_GNUC_UNUSED) {}

static void set_text(const Writer *writer, const char *keyword, const char *text) {
  g_autofree char *key =
      g_convert_with_fallback(keyword, -1, "ISO-8859-1", "UTF-8", "?", NULL, NULL, NULL);
  const gboolean plain = g_str_is_ascii(text) && !g_str_has_prefix(keyword, "XML:");
  const png_text chunk = {.compression =
                              plain ? PNG_TEXT_COMPRESSION_NONE : PNG_ITXT_COMPRESSION_NONE,
                          .key = key,
                          .text = (char *)text};
  /* libpng would stop at a keyword that is blank. */
  if (key && g_regex_match_simple("[!-~]", key, G_REGEX_RAW, 0))
    png_set_text(writer->png, writer->info, &chunk, 1);
}

static void set_metadata(const Writer *writer, const TallyMetadata *metadata) {
  for (guint i = 0; i < metadata->texts->len; i += 2)
    set_text(writer, metadata->texts->pdata[i], metadata->texts->pdata[i + 1]);
  set_text(writer, "XML:com.adobe.xmp", metadata->xmp);
  if (metadata->exif)
    png_set_eXIf_1(writer->png, writer->info, (png_uint_32)g_bytes_get_size(metadata->exif),
                   (png_bytep)g_bytes_get_data(metadata->exif, NULL));
}

/* A PNG that stated its colours without a profile goes on doing so. */
static void set_colours(const Writer *writer, VipsImage *image, const TallyPngFacts *original) {
  size_t size;
  const void *profile = tally_vips_blob(image, VIPS_META_ICC_NAME, &size);
  if (!original || original->has_profile || original->has_codes) {
    if (profile)
      png_set_iCCP(writer->png, writer->info, "icc", PNG_COMPRESSION_TYPE_BASE, profile,
                   (png_uint_32)size);
    return;
  }
  const double *xy = original->primaries.xy;
  if (original->srgb)
    png_set_sRGB(writer->png, writer->info, PNG_sRGB_INTENT_PERCEPTUAL);
  if (original->gamma > 0)
    png_set_gAMA(writer->png, writer->info, original->gamma);
  if (original->has_primaries)
    png_set_cHRM(writer->png, writer->info, xy[0], xy[1], xy[2], xy[3], xy[4], xy[5], xy[6], xy[7]);
}

static png_uint_32 per_metre(double per_millimetre) {
  return (png_uint_32)llround(fmin(per_millimetre * 1000, PNG_UINT_31_MAX));
}

static gboolean write_header(const Writer *writer, VipsImage *image, const TallyMetadata *metadata,
                             const TallyPngFacts *original) {
  static const int colour_types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                     PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA};
  png_structp png = writer->png;
  if (setjmp(png_jmpbuf(png)))
    return FALSE;
  png_init_io(png, writer->file);
  png_set_benign_errors(png, TRUE);
  png_set_option(png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
  png_set_user_limits(png, VIPS_MAX_COORD, VIPS_MAX_COORD);
  png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_NONE);
  png_set_IHDR(png, writer->info, image->Xsize, image->Ysize,
               writer->bilevel ? 1 : 8 * (int)VIPS_IMAGE_SIZEOF_ELEMENT(image),
               colour_types[image->Bands - 1], PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
               PNG_FILTER_TYPE_DEFAULT);
  png_set_pHYs(png, writer->info, per_metre(image->Xres), per_metre(image->Yres),
               PNG_RESOLUTION_METER);
  set_colours(writer, image, original);
  set_metadata(writer, metadata);
  png_write_info(png, writer->info);
  png_set_packing(png);
  if (G_BYTE_ORDER == G_LITTLE_ENDIAN)
    png_set_swap(png);
  return TRUE;
}

static int write_rows(VipsRegion *region, VipsRect *rows, void *context) {
  const Writer *writer = context;
  if (setjmp(png_jmpbuf(writer->png)))
    return -1;
  for (int y = rows->top; y < VIPS_RECT_BOTTOM(rows); y++)
    png_write_row(writer->png, VIPS_REGION_ADDR(region, 0, y));
  if (VIPS_RECT_BOTTOM(rows) == region->im->Ysize)
    png_write_end(writer->png, NULL);
  return 0;
}

gboolean tally_png_save(VipsImage *image, gboolean bilevel, const TallyMetadata *metadata,
                        const TallyPngFacts *original, const char *path, GError **error) {
  Writer writer = {.file = fopen(path, "wbe"), .bilevel = bilevel};
  if (!writer.file)
    return tally_fail(error, TALLY_ERROR_OUTPUT, "%s", g_strerror(errno));
  writer.png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &writer, give_up, ignore);
  writer.info = png_create_info_struct(writer.png);
  /* libvips overlooks a failure in the last rows. */
  const gboolean written = write_header(&writer, image, metadata, original) &&
                           vips_sink_disc(image, write_rows, &writer) == 0 && !ferror(writer.file);
  png_destroy_write_struct(&writer.png, &writer.info);
  const gboolean closed = fclose(writer.file) == 0;
  if (!written)
    return tally_vips_fail(TALLY_ERROR_OUTPUT, error);
  return closed || tally_fail(error, TALLY_ERROR_OUTPUT, "%s", g_strerror(errno));
}
