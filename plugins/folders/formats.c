#include "plugins/folders/formats.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "plugins/folders/jpeg-segments.h"
#include "plugins/folders/pages.h"
#include "plugins/folders/png-chunks.h"
#include "plugins/folders/tags.h"
#include "plugins/folders/tiff-page.h"

static const TallyFileFormat formats[] = {
    {"avif", TALLY_EXPORT_AVIF, 0},
    {"bmp", TALLY_EXPORT_BY_NAME, 0},
    {"exr", TALLY_EXPORT_BY_NAME, 0},
    {"gif", TALLY_EXPORT_BY_NAME, TALLY_SAVED_WITH_PALETTE},
    {"heic", TALLY_EXPORT_HEIF, 0},
    {"heif", TALLY_EXPORT_HEIF, 0},
    {"hif", TALLY_EXPORT_HEIF, 0},
    {"jp2", TALLY_EXPORT_BY_NAME, TALLY_SAVED_AS_TIFF | TALLY_SAVED_WITH_SUFFIX},
    {"jpeg", TALLY_EXPORT_JPEG, TALLY_SAVED_WITH_TAGS | TALLY_SAVED_OPAQUE},
    {"jpg", TALLY_EXPORT_JPEG, TALLY_SAVED_WITH_TAGS | TALLY_SAVED_OPAQUE},
    {"jxl", TALLY_EXPORT_JXL, 0},
    {"pbm", TALLY_EXPORT_BY_NAME, TALLY_SAVED_OPAQUE | TALLY_SAVED_BILEVEL},
    {"pdf", TALLY_EXPORT_BY_NAME,
     TALLY_SAVED_AS_TIFF | TALLY_SAVED_WITH_SUFFIX | TALLY_SAVED_OPAQUE},
    {"pfm", TALLY_EXPORT_BY_NAME, TALLY_SAVED_OPAQUE},
    {"pgm", TALLY_EXPORT_BY_NAME, TALLY_SAVED_OPAQUE},
    {"png", TALLY_EXPORT_PNG, TALLY_SAVED_WITH_TAGS},
    {"pnm", TALLY_EXPORT_BY_NAME, TALLY_SAVED_OPAQUE},
    {"ppm", TALLY_EXPORT_BY_NAME, TALLY_SAVED_OPAQUE},
    {"psd", TALLY_EXPORT_PSD, 0},
    {"tga", TALLY_EXPORT_BY_NAME, 0},
    {"tif", TALLY_EXPORT_BY_NAME, TALLY_SAVED_AS_TIFF},
    {"tiff", TALLY_EXPORT_BY_NAME, TALLY_SAVED_AS_TIFF},
    {"webp", TALLY_EXPORT_WEBP, TALLY_SAVED_WITH_TAGS},
    {"xcf", TALLY_EXPORT_BY_NAME, 0},
};

const TallyFileFormat *tally_file_format_of(const char *name) {
  const char *dot = strrchr(name, '.');
  for (size_t i = 0; dot && name[0] != '.' && i < G_N_ELEMENTS(formats); i++)
    if (g_ascii_strcasecmp(dot + 1, formats[i].extension) == 0)
      return &formats[i];
  return NULL;
}

static gboolean lost_profile(TallyImage image, TallyImage copy) {
  GimpColorProfile *before = gimp_image_get_color_profile(image),
                   *after = gimp_image_get_effective_color_profile(copy);
  const gboolean lost = before && !gimp_color_profile_is_equal(before, after);
  g_clear_object(&before);
  g_object_unref(after);
  return lost;
}

/* GimpPrecision counts sample types in hundreds, from the least exact. */
static int sample_rank(TallyImage image) {
  return (int)gimp_image_get_precision(image) / 100;
}

/* What an exporter keeps depends on GIMP's version and preferences, so the file is read back. */
static gboolean check_export(const TallyFileFormat *format, TallyImage image, const char *path,
                             GError **error) {
  TallyImage copy = tally_load(path, error);
  if (!copy)
    return FALSE;
  const char *loss = NULL;
  if (sample_rank(copy) < sample_rank(image))
    loss = _("GIMP would not keep its bit depth");
  else if (gimp_image_get_base_type(image) == GIMP_RGB &&
           gimp_image_get_base_type(copy) == GIMP_GRAY)
    loss = _("Its format cannot hold the result's colours");
  else if (lost_profile(image, copy))
    loss = _("GIMP would not keep its colour profile");
  else if (!(format->saving & TALLY_SAVED_WITH_TAGS) && tally_lost_tags(image, copy))
    loss = _("GIMP would not keep its metadata");
  gimp_image_delete(copy);
  return !loss || tally_leave_to_driver(error, loss);
}

static gboolean export(const TallyFileFormat *format, TallyItem layer, const char *path,
                       const TallyOriginal *original, GError **error) {
  enum { PALETTE_SIZE = 255 }; /* leaves a place for transparency */
  TallyImage image = gimp_item_get_image(layer);
  if (original->kind == TALLY_FILE_EXR && original->has_tag_blocks)
    return tally_leave_to_driver(error, _("GIMP would not keep its metadata"));
  if (format->saving & (TALLY_SAVED_WITH_PALETTE | TALLY_SAVED_BILEVEL))
    gimp_image_convert_indexed(image, GIMP_CONVERT_DITHER_NONE,
                               format->saving & TALLY_SAVED_BILEVEL ? GIMP_CONVERT_PALETTE_MONO
                                                                    : GIMP_CONVERT_PALETTE_GENERATE,
                               PALETTE_SIZE, FALSE, FALSE, "");
  if (!(format->saving & TALLY_SAVED_WITH_TAGS))
    tally_drop_maker_notes(image);
  if (!tally_export(format->exporter, layer, path, original, error) ||
      !check_export(format, image, path, error))
    return FALSE;
  if ((format->saving & TALLY_SAVED_WITH_TAGS) && !tally_copy_tags(original, image, path, error))
    return FALSE;
  if (format->exporter == TALLY_EXPORT_JPEG && original->kind == TALLY_FILE_JPEG)
    return tally_copy_jpeg_resolution(original, path, error);
  return format->exporter != TALLY_EXPORT_PNG || original->kind != TALLY_FILE_PNG ||
         tally_copy_png_chunks(original, path, error);
}

gboolean tally_save_page(const TallyFileFormat *format, TallyImage image, const char *path,
                         const TallyOriginal *original, TallyPageNumber page, GError **error) {
  TallyItem layer = tally_only_layer(image, error);
  if (!layer)
    return FALSE;
  if ((format->saving & TALLY_SAVED_OPAQUE) && gimp_drawable_has_alpha(AS_DRAWABLE(layer)))
    layer = AS_ITEM(gimp_image_flatten(image));
  /* gexiv2 would drop later pages, so it comes before they do. */
  if (format->saving & TALLY_SAVED_AS_TIFF)
    return tally_append_tiff_page(path, layer, original, page, error) &&
           (page.index > 0 || tally_copy_tags(original, image, path, error));
  return page.count == 1 ? export(format, layer, path, original, error)
                         : tally_refuse_animation(error);
}
