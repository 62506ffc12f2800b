#include "driver/files/picture-sink.h"

#include "common/i18n.h"

#include <stdio.h>
#include <tiffio.h>

gboolean tally_is_tiff(const TallyStagedFile *file) {
  return g_str_equal(file->extension, "tif") || g_str_equal(file->extension, "tiff");
}

gboolean tally_same_format(const TallyStagedFile *file, const TallyInput *input) {
  static const char *const formats[] = {"Jpeg", "Tiff", "Png", "Webp"};
  const char *saver = vips_foreign_find_save(file->path);
  for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
    if (tally_vips_handles(saver, formats[i]))
      return tally_vips_handles(input->loader, formats[i]);
  /* The other savers each write several formats. */
  return g_ascii_strcasecmp(strrchr(file->path, '.'),
                            input->path + strlen(input->path) -
                                MIN(strlen(input->path), strlen(file->extension) + 1)) == 0;
}

static gboolean is_bilevel_png(const TallyInput *input) {
  enum { DEPTH_AT = 24 };
  unsigned char header[DEPTH_AT + 2] = {0};
  FILE *file = tally_vips_handles(input->loader, "Png") ? fopen(input->path, "rbe") : NULL;
  const gboolean read = file && fread(header, sizeof header, 1, file) == 1;
  if (file)
    (void)fclose(file);
  return read && header[DEPTH_AT] == 1 && header[DEPTH_AT + 1] == 0;
}

static VipsForeignTiffCompression compression_like(const TallyTiffPage *original, VipsImage *image,
                                                   gboolean bilevel) {
  switch (original->compression) {
  case COMPRESSION_NONE:
    return VIPS_FOREIGN_TIFF_COMPRESSION_NONE;
  case COMPRESSION_LZW:
    return VIPS_FOREIGN_TIFF_COMPRESSION_LZW;
  case COMPRESSION_PACKBITS:
    return VIPS_FOREIGN_TIFF_COMPRESSION_PACKBITS;
  case COMPRESSION_ZSTD:
    return VIPS_FOREIGN_TIFF_COMPRESSION_ZSTD;
  case COMPRESSION_JPEG:
  case COMPRESSION_OJPEG:
    return vips_image_hasalpha(image) ? VIPS_FOREIGN_TIFF_COMPRESSION_DEFLATE
                                      : VIPS_FOREIGN_TIFF_COMPRESSION_JPEG;
  case COMPRESSION_ADOBE_DEFLATE:
  case COMPRESSION_DEFLATE:
    return VIPS_FOREIGN_TIFF_COMPRESSION_DEFLATE;
  default:
    return bilevel ? VIPS_FOREIGN_TIFF_COMPRESSION_CCITTFAX4
                   : VIPS_FOREIGN_TIFF_COMPRESSION_DEFLATE;
  }
}

static TallyTiffPage describe_original(const TallyPicturePlace *place) {
  const TallyTiffPage *page = place->like ? tally_input_tiff_page(place->like, place->page) : NULL;
  return page ? *page
              : (TallyTiffPage){.bits = place->like && is_bilevel_png(place->like) ? 1 : 8,
                                .photometric = PHOTOMETRIC_MINISBLACK};
}

/* Colour and alpha go apart, since versions of libvips disagree on a float's opaque. */
static int encode_floats(VipsImage *image, VipsImage **ready) {
  const int bands = vips_image_get_bands(image), colours = bands > 2 ? 3 : 1;
  g_autoptr(VipsImage) owner = vips_image_new();
  VipsImage **steps = (VipsImage **)vips_object_local_array(VIPS_OBJECT(owner), 5);
  if (vips_extract_band(image, &steps[0], 0, "n", colours, NULL) ||
      (colours == 3
           ? vips_scRGB2sRGB(steps[0], &steps[2], NULL)
           : vips_bandjoin((VipsImage *[]){steps[0], steps[0], steps[0]}, &steps[1], 3, NULL) ||
                 vips_scRGB2BW(steps[1], &steps[2], NULL)))
    return -1;
  if (bands == colours)
    return vips_copy(steps[2], ready, NULL);
  return vips_extract_band(image, &steps[3], colours, NULL) ||
         vips_linear1(steps[3], &steps[4], UINT8_MAX, 0.5, "uchar", TRUE, NULL) ||
         vips_bandjoin2(steps[2], steps[4], ready, NULL);
}

/* libvips would clip samples that a format has no room for, whatever their white. */
static int prepare_samples(const char *saver, VipsImage *image, VipsImage **ready) {
  const VipsBandFormat format = vips_image_get_format(image);
  if (vips_format_sizeof(format) <= 2 ||
      !tally_vips_handles(saver, "Png|Jpeg|Webp|Heif|Gif|Jp2k|P[pgbn]m"))
    return vips_copy(image, ready, NULL);
  if (!vips_band_format_isint(format))
    return encode_floats(image, ready);
  g_autoptr(VipsImage) shorts = NULL;
  return vips_cast(image, &shorts, VIPS_FORMAT_USHORT, "shift", TRUE, NULL) ||
         vips_copy(shorts, ready, "interpretation",
                   vips_image_get_bands(image) > 2 ? VIPS_INTERPRETATION_RGB16
                                                   : VIPS_INTERPRETATION_GREY16,
                   NULL);
}

/* libvips turns PFM upside down, and some versions change its values. */
static gboolean save_pfm(VipsImage *image, const char *path, GError **error) {
  g_autoptr(VipsImage) flipped = NULL;
  size_t size;
  g_autofree char *rows = vips_flip(image, &flipped, VIPS_DIRECTION_VERTICAL, NULL)
                              ? NULL
                              : vips_image_write_to_memory(flipped, &size);
  if (!rows)
    return tally_vips_fail(TALLY_ERROR_OUTPUT, error);
  g_autoptr(GString) file = g_string_new(NULL);
  g_string_printf(file, "P%c\n%d %d\n%d\n", vips_image_get_bands(image) == 1 ? 'f' : 'F',
                  vips_image_get_width(image), vips_image_get_height(image),
                  G_BYTE_ORDER == G_LITTLE_ENDIAN ? -1 : 1);
  g_string_append_len(file, rows, (gssize)size);
  return g_file_set_contents_full(path, file->str, (gssize)file->len, G_FILE_SET_CONTENTS_NONE,
                                  0666, error);
}

static gboolean save_image(const TallyPicturePlace *place, VipsImage *image, const char *path,
                           GError **error) {
  if (g_str_equal(place->file->extension, "pfm"))
    return vips_image_get_format(image) == VIPS_FORMAT_FLOAT && vips_image_get_bands(image) % 2 == 1
               ? save_pfm(image, path, error)
               : tally_fail(error, TALLY_ERROR_OUTPUT,
                            _("PFM holds only 32-bit floats with no alpha. Use .tif"));
  const char *saver = vips_foreign_find_save(path);
  const TallyTiffPage original = describe_original(place);
  const gboolean bilevel = original.bits == 1 && vips_image_get_bands(image) == 1;
  g_autoptr(VipsImage) ready = NULL;
  if (bilevel ? vips_moreeq_const1(image, &ready, 128, NULL)
              : prepare_samples(saver, image, &ready))
    return tally_vips_fail(TALLY_ERROR_OUTPUT, error);
  const int quality = place->quality ? place->quality : 95;
  int status;
  if (tally_vips_handles(saver, "Tiff"))
    status = vips_call(saver, ready, path, "compression",
                       compression_like(&original, image, bilevel), "Q", quality, "bigtiff",
                       (gboolean)(VIPS_IMAGE_SIZEOF_IMAGE(image) > 3e9), "predictor",
                       bilevel || !vips_band_format_isint(vips_image_get_format(image))
                           ? VIPS_FOREIGN_TIFF_PREDICTOR_NONE
                           : VIPS_FOREIGN_TIFF_PREDICTOR_HORIZONTAL,
                       bilevel ? "bitdepth" : NULL, 1, "miniswhite",
                       original.photometric == PHOTOMETRIC_MINISWHITE, NULL);
  else if (tally_vips_handles(saver, "P[pgbfn]m")) /* or it would hold the time of day */
    status = vips_call(saver, ready, path, "strip", TRUE, NULL);
  else if (tally_vips_handles(saver, "Jpeg"))
    status = vips_call(saver, ready, path, "Q", quality, "subsample_mode",
                       VIPS_FOREIGN_SUBSAMPLE_OFF, NULL);
  else if (tally_vips_handles(saver, "Webp") || tally_vips_handles(saver, "Heif") ||
           tally_vips_handles(saver, "Jxl"))
    status = vips_call(saver, ready, path, "Q", quality, NULL);
  else
    status = vips_call(saver, ready, path,
                       bilevel && tally_vips_handles(saver, "Png") ? "bitdepth" : NULL, 1, NULL);
  return status == 0 || tally_vips_fail(TALLY_ERROR_OUTPUT, error);
}

/* libvips gives all pages one size, so later ones are saved alone and appended. */
gboolean tally_save_picture(const TallyPicturePlace *place, VipsImage *image, GError **error) {
  if (place->page == 0)
    return save_image(place, image, place->file->path, error);
  g_autoptr(TallyStagedFile) page = tally_staged_file_new("tif:-", NULL, error);
  const gboolean ok = page && save_image(place, image, page->path, error) &&
                      tally_tiff_append(page->path, 0, place->file->path, error);
  tally_staged_file_hide_path(page, error);
  return ok;
}

gboolean tally_save_unchanged(const TallyPicturePlace *place, VipsImage *image, GError **error) {
  const TallyTiffPage original = describe_original(place);
  /* Every other compression loses nothing when it is applied again. */
  return original.compression == COMPRESSION_JPEG && tally_is_tiff(place->file)
             ? tally_tiff_append(place->like->path, original.directory, place->file->path, error)
             : tally_save_picture(place, image, error);
}
