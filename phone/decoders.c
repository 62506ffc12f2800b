#include "phone/decoders.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/base/memory.h"

#include <png.h>
#include <setjmp.h>

/* This needs the stdio.h that png.h brings. */
#include <jpeglib.h>

typedef struct {
  struct jpeg_error_mgr manager;
  jmp_buf way_out;
  GError **error;
} JpegFailure;

static void fail_in_jpeg(j_common_ptr decoder) {
  JpegFailure *failure = (JpegFailure *)decoder->err;
  char message[JMSG_LENGTH_MAX];
  decoder->err->format_message(decoder, message);
  tally_set_error(failure->error, TALLY_ERROR_INPUT, "%s", message);
  longjmp(failure->way_out, 1);
}

/* libjpeg only warns of pixels that it had to make up. */
static void fail_at_warning(j_common_ptr decoder, int level) {
  if (level < 0)
    fail_in_jpeg(decoder);
}

static gboolean read_jpeg(j_decompress_ptr decoder, TallySpan file, int shrink, TallyGrey *grey) {
  JpegFailure *failure = (JpegFailure *)decoder->err;
  if (setjmp(failure->way_out))
    return FALSE;
  jpeg_create_decompress(decoder);
  jpeg_mem_src(decoder, file.data, file.size);
  jpeg_read_header(decoder, TRUE);
  decoder->out_color_space = JCS_GRAYSCALE;
  decoder->scale_num = 1;
  decoder->scale_denom = shrink;
  jpeg_calc_output_dimensions(decoder);
  if (!tally_grey_allocate(grey, decoder->output_width, decoder->output_height, failure->error))
    return FALSE;
  jpeg_start_decompress(decoder);
  JSAMPARRAY row =
      decoder->mem->alloc_sarray((j_common_ptr)decoder, JPOOL_IMAGE, decoder->output_width, 1);
  for (int y = 0; y < grey->height; y++) {
    jpeg_read_scanlines(decoder, row, 1);
    tally_grey_set_row(grey, y, *row, 8);
  }
  return TRUE;
}

gboolean tally_decode_grey_jpeg(TallySpan file, int shrink, TallyGrey *grey, GError **error) {
  JpegFailure failure = {.error = error};
  struct jpeg_decompress_struct decoder = {.err = jpeg_std_error(&failure.manager)};
  failure.manager.error_exit = fail_in_jpeg;
  failure.manager.emit_message = fail_at_warning;
  const gboolean ok = read_jpeg(&decoder, file, shrink, grey);
  jpeg_destroy_decompress(&decoder);
  return ok;
}

static void fail_in_png(png_structp decoder, const char *message) {
  tally_set_error(png_get_error_ptr(decoder), TALLY_ERROR_INPUT, "%s", message);
  png_longjmp(decoder, 1);
}

static void ignore_warning(png_structp decoder G_GNUC_UNUSED, const char *message G_GNUC_UNUSED) {}

static void take_bytes(png_structp decoder, png_bytep bytes, size_t count) {
  TallySpan *left = png_get_io_ptr(decoder);
  if (count > left->size)
    png_error(decoder, _("The file is cut short"));
  memcpy(bytes, left->data, count);
  *left = (TallySpan){left->data + count, left->size - count};
}

static gboolean read_png(png_structp decoder, png_infop info, TallyGrey *grey, GError **error) {
  if (setjmp(png_jmpbuf(decoder)))
    return FALSE;
  png_read_info(decoder, info);
  if (!tally_grey_allocate(grey, png_get_image_width(decoder, info),
                           png_get_image_height(decoder, info), error))
    return FALSE;
  grey->deep = png_get_bit_depth(decoder, info) > 8;
  png_set_gamma(decoder, 1, 1); /* the values are not light, whatever the file says */
  png_set_expand_16(decoder);
  png_set_strip_alpha(decoder);
  png_set_rgb_to_gray(decoder, PNG_ERROR_ACTION_NONE, -1, -1);
  if (G_BYTE_ORDER == G_LITTLE_ENDIAN)
    png_set_swap(decoder);
  for (int passes = png_set_interlace_handling(decoder); passes > 0; passes--)
    for (int y = 0; y < grey->height; y++)
      png_read_row(decoder, (png_bytep)(grey->values + (size_t)y * grey->width), NULL);
  png_read_end(decoder, NULL);
  return TRUE;
}

static gboolean decode_png(TallySpan file, TallyGrey *grey, GError **error) {
  png_structp decoder =
      png_create_read_struct(PNG_LIBPNG_VER_STRING, error, fail_in_png, ignore_warning);
  png_infop info = png_create_info_struct(decoder);
  png_set_read_fn(decoder, &file, take_bytes);
  const gboolean ok = info ? read_png(decoder, info, grey, error) : tally_out_of_memory(error);
  png_destroy_read_struct(&decoder, &info, NULL);
  return ok;
}

gboolean tally_decode_grey(TallySpan file, TallyGrey *grey, GError **error) {
  return tally_is_jpeg(file) ? tally_decode_grey_jpeg(file, 1, grey, error)
                             : decode_png(file, grey, error);
}
