#include "driver/picture-sink.h"

#include "driver/picture-source.h"
#include "driver/tiff.h"

#include <stdio.h>
#include <tiffio.h>

gboolean tally_is_tiff(const TallyStagedFile *file) {
  return g_str_equal(file->extension, "tif") || g_str_equal(file->extension, "tiff");
}

gboolean tally_same_format(const TallyStagedFile *file, const TallyInput *input) {
  static const char *const formats[] = {"Jpeg", "Tiff", "Png", "Webp"};
  const char *saver = vips_foreign_find_save(file->path);
  for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
    if (strstr(saver, formats[i]))
      return strstr(input->loader, formats[i]) != NULL;
  /* The other savers each write several formats. */
  return g_ascii_strcasecmp(strrchr(file->path, '.'),
                            input->path + strlen(input->path) -
                                MIN(strlen(input->path), strlen(file->extension) + 1)) == 0;
}

static gboolean is_bilevel_png(const TallyInput *input) {
  enum { DEPTH_AT = 24 };
  unsigned char header[DEPTH_AT + 2] = {0};
  FILE *file = strstr(input->loader, "Png") ? fopen(input->path, "rbe") : NULL;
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

static gboolean describe_original(const TallyPicturePlace *place, TallyTiffPage *original,
                                  GError **error) {
  *original = (TallyTiffPage){.bits = place->like && is_bilevel_png(place->like) ? 1 : 8,
                              .photometric = PHOTOMETRIC_MINISBLACK};
  return !place->like || !strstr(place->like->loader, "Tiff") ||
         tally_tiff_describe(place->like->path, place->page, original, error);
}

/* libvips would store floats of 0 to 1 in an 8-bit file as they are, and PFM upside down. */
static int prepare_samples(const char *saver, const char *extension, VipsImage *image,
                           VipsImage **ready) {
  const gboolean real = !vips_band_format_isint(vips_image_get_format(image));
  if (real && g_str_equal(extension, "pfm") && tally_vips_turns_pfm_over())
    return vips_flip(image, ready, VIPS_DIRECTION_VERTICAL, NULL);
  if (!real || !(strstr(saver, "Png") || strstr(saver, "Jpeg") || strstr(saver, "Webp") ||
                 strstr(saver, "Heif") || strstr(saver, "Gif")))
    return vips_copy(image, ready, NULL);
  g_autoptr(VipsImage) grey = NULL;
  g_autoptr(VipsImage) colour = NULL;
  if (vips_image_get_bands(image) > 2)
    return vips_scRGB2sRGB(image, ready, NULL);
  return vips_extract_band(image, &grey, 0, NULL) ||
         vips_bandjoin((VipsImage *[]){grey, grey, image}, &colour, 3, NULL) ||
         vips_scRGB2BW(colour, ready, NULL);
}

static gboolean save_image(const TallyPicturePlace *place, VipsImage *image, const char *path,
                           GError **error) {
  const char *saver = vips_foreign_find_save(path);
  TallyTiffPage original;
  if (!describe_original(place, &original, error))
    return FALSE;
  const gboolean bilevel = original.bits == 1 && vips_image_get_bands(image) == 1;
  g_autoptr(VipsImage) ready = NULL;
  if (bilevel ? vips_moreeq_const1(image, &ready, 128, NULL)
              : prepare_samples(saver, place->file->extension, image, &ready))
    return tally_vips_fail(TALLY_ERROR_OUTPUT, error);
  int status;
  if (strstr(saver, "Tiff"))
    status = vips_call(saver, ready, path, "compression",
                       compression_like(&original, image, bilevel), "Q", place->quality, "bigtiff",
                       (gboolean)(VIPS_IMAGE_SIZEOF_IMAGE(image) > 3e9), "predictor",
                       bilevel || !vips_band_format_isint(vips_image_get_format(image))
                           ? VIPS_FOREIGN_TIFF_PREDICTOR_NONE
                           : VIPS_FOREIGN_TIFF_PREDICTOR_HORIZONTAL,
                       bilevel ? "bitdepth" : NULL, 1, "miniswhite",
                       original.photometric == PHOTOMETRIC_MINISWHITE, NULL);
  else if (g_regex_match_simple("P[pgbfn]m", saver, 0, 0)) /* or it would hold the time of day */
    status = vips_call(saver, ready, path, "strip", TRUE, NULL);
  else if (strstr(saver, "Jpeg"))
    status = vips_call(saver, ready, path, "Q", place->quality, "subsample_mode",
                       VIPS_FOREIGN_SUBSAMPLE_OFF, NULL);
  else if (strstr(saver, "Webp") || strstr(saver, "Heif") || strstr(saver, "Jxl"))
    status = vips_call(saver, ready, path, "Q", place->quality, NULL);
  else
    status =
        vips_call(saver, ready, path, bilevel && strstr(saver, "Png") ? "bitdepth" : NULL, 1, NULL);
  return status == 0 || tally_vips_fail(TALLY_ERROR_OUTPUT, error);
}

/* libvips gives all pages one size, so later ones are saved alone and appended. */
gboolean tally_save_picture(const TallyPicturePlace *place, VipsImage *image, GError **error) {
  if (place->page == 0)
    return save_image(place, image, place->file->path, error);
  g_autoptr(TallyStagedFile) page = tally_staged_file_new("tif:-", NULL, error);
  return page && save_image(place, image, page->path, error) &&
         tally_tiff_append(page->path, 0, place->file->path, error);
}

gboolean tally_save_unchanged(const TallyPicturePlace *place, VipsImage *image, GError **error) {
  TallyTiffPage original;

  if (!describe_original(place, &original, error))
    return FALSE;
  /* Every other compression loses nothing when it is applied again. */
  return original.compression == COMPRESSION_JPEG && tally_is_tiff(place->file)
             ? tally_tiff_append(place->like->path, place->page, place->file->path, error)
             : tally_save_picture(place, image, error);
}
