#include "plugins/folders/procedures.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "plugins/folders/tags.h"

enum { QUALITY = 95 };

static gboolean fail_as_gimp_did(GError **error) {
  const char *message = gimp_get_pdb_error();
  return tally_fail(error, TALLY_ERROR_INPUT, "%s", message);
}

static gboolean fail_for_lack_of(const char *procedure, GError **error) {
  return tally_fail(error, TALLY_ERROR_INPUT, _("This GIMP has no procedure named %s"), procedure);
}

#if GIMP_MAJOR_VERSION >= 3

static GimpProcedureConfig *call_new(const char *name, GError **error) {
  if (!gimp_pdb_procedure_exists(gimp_get_pdb(), name)) {
    fail_for_lack_of(name, error);
    return NULL;
  }
  GimpProcedureConfig *call =
      gimp_procedure_create_config(gimp_pdb_lookup_procedure(gimp_get_pdb(), name));
  g_object_set(call, "run-mode", GIMP_RUN_NONINTERACTIVE, NULL);
  return call;
}

/* Takes the call. `result` may be NULL, or else gets the first value, an image or an item. */
static gboolean run(GimpProcedureConfig *call, void **result, GError **error) {
  GimpValueArray *values =
      gimp_procedure_run_config(gimp_procedure_config_get_procedure(call), call);
  const gboolean done = GIMP_VALUES_GET_ENUM(values, 0) == GIMP_PDB_SUCCESS;
  if (done && result)
    *result = g_value_get_object(gimp_value_array_index(values, 1));
  gimp_value_array_unref(values);
  if (!done)
    fail_as_gimp_did(error);
  g_object_unref(call);
  return done;
}

static TallyImage load_by(GimpProcedureConfig *call, const char *path, GError **error) {
  g_autoptr(GFile) file = g_file_new_for_path(path);
  void *image = NULL;
  g_object_set(call, "file", file, NULL);
  run(call, &image, error);
  return image;
}

TallyImage tally_load(const char *path, GError **error) {
  g_autoptr(GFile) file = g_file_new_for_path(path);
  TallyImage image = gimp_file_load(GIMP_RUN_NONINTERACTIVE, file);
  if (!image)
    fail_as_gimp_did(error);
  return image;
}

TallyImage tally_load_pdf(const char *path, GError **error) {
  GimpProcedureConfig *call = call_new("file-pdf-load", error);
  if (!call)
    return NULL;
  /* Scripts cannot choose the resolution, which is 300 dpi. */
  g_object_set(call, "reverse-order", TRUE, NULL);
  return load_by(call, path, error);
}

int tally_orientation_left(const TallyOriginal *original) {
  return original->orientation;
}

static void set_quality(GimpProcedureConfig *call, TallyExporter exporter, TallyImage image,
                        const TallyOriginal *original) {
  const gboolean deep = gimp_image_get_precision(image) > GIMP_PRECISION_U8_PERCEPTUAL;
  if (exporter == TALLY_EXPORT_JPEG)
    g_object_set(call, "quality", QUALITY / 100.0, "sub-sampling", "sub-sampling-1x1",
                 "progressive", FALSE, NULL);
  if (exporter == TALLY_EXPORT_PNG)
    g_object_set(call, "compression", 6, "save-transparent", TRUE, NULL);
  if (exporter == TALLY_EXPORT_WEBP)
    g_object_set(call, "quality", (double)QUALITY, "lossless", original->lossless, NULL);
  if (exporter == TALLY_EXPORT_HEIF || exporter == TALLY_EXPORT_AVIF)
    g_object_set(call, "quality", QUALITY, "lossless", original->lossless, "save-bit-depth",
                 CLAMP(original->bits, deep ? 10 : 8, 12), "pixel-format",
                 original->lossless              ? "rgb"
                 : exporter == TALLY_EXPORT_AVIF ? "yuv444"
                                                 : "yuv420",
                 NULL);
  if (exporter == TALLY_EXPORT_JXL)
    g_object_set(call, "lossless", TRUE, "save-bit-depth", deep ? 16 : 8, NULL);
}

static void switch_if_offered(GimpProcedureConfig *call, const char *name, gboolean on) {
  if (g_object_class_find_property(G_OBJECT_GET_CLASS(call), name))
    g_object_set(call, name, on, NULL);
}

gboolean tally_export(TallyExporter exporter, TallyItem layer, const char *path,
                      const TallyOriginal *original, GError **error) {
  static const char *const names[] = {
      [TALLY_EXPORT_JPEG] = "file-jpeg-export",     [TALLY_EXPORT_PNG] = "file-png-export",
      [TALLY_EXPORT_WEBP] = "file-webp-export",     [TALLY_EXPORT_HEIF] = "file-heif-export",
      [TALLY_EXPORT_AVIF] = "file-heif-av1-export", [TALLY_EXPORT_JXL] = "file-jpegxl-export",
      [TALLY_EXPORT_PSD] = "file-psd-export"};
  TallyImage image = gimp_item_get_image(layer);
  g_autoptr(GFile) file = g_file_new_for_path(path);
  if (exporter == TALLY_EXPORT_BY_NAME)
    return gimp_file_save(GIMP_RUN_NONINTERACTIVE, image, file, NULL) || fail_as_gimp_did(error);
  GimpProcedureConfig *call = call_new(names[exporter], NULL);
  if (!call)
    return tally_leave_to_driver(error, _("This GIMP cannot write its format"));
  GimpColorProfile *profile = gimp_image_get_color_profile(image);
  const gboolean tagged_later = exporter <= TALLY_EXPORT_WEBP;
  g_object_set(call, "image", image, "file", file, NULL);
  switch_if_offered(call, "include-color-profile", profile != NULL);
  switch_if_offered(call, "include-exif", !tagged_later);
  switch_if_offered(call, "include-xmp", !tagged_later);
  switch_if_offered(call, "include-iptc", !tagged_later);
  switch_if_offered(call, "include-thumbnail", FALSE);
  set_quality(call, exporter, image, original);
  g_clear_object(&profile);
  return run(call, NULL, error);
}

gboolean tally_run_filter(const TallyFilter *filter, TallyItem layer, const char *options,
                          TallyItem *result, GError **error) {
  g_autofree char *name = g_strconcat("plug-in-tally-", filter->name, NULL);
  GimpProcedureConfig *call = call_new(name, error);
  if (!call)
    return FALSE;
  g_object_set(call, "image", gimp_item_get_image(layer), "drawables", (TallyItem[]){layer, NULL},
               "options", options, NULL);
  return run(call, (void **)result, error);
}

#else

/* Takes the values. `result` may be NULL, or else gets the first of them, an item. */
static gboolean finish(GimpParam *values, const int *count, TallyItem *result, GError **error) {
  const gboolean done = values[0].data.d_status == GIMP_PDB_SUCCESS;
  if (done && result)
    *result = tally_id_or_none(values[1].data.d_drawable);
  gimp_destroy_params(values, *count);
  return done || fail_as_gimp_did(error);
}

TallyImage tally_load(const char *path, GError **error) {
  if (!g_utf8_validate(path, -1, NULL)) {
    tally_leave_to_driver(error, _("GIMP 2.10 opens only names in UTF-8"));
    return TALLY_NONE;
  }
  const TallyImage image = tally_id_or_none(gimp_file_load(GIMP_RUN_NONINTERACTIVE, path, path));
  if (!image)
    fail_as_gimp_did(error);
  return image;
}

TallyImage tally_load_pdf(const char *path G_GNUC_UNUSED, GError **error) {
  tally_leave_to_driver(error, _("GIMP 2.10 renders PDFs for scripts at only 100 dpi"));
  return TALLY_NONE;
}

/* Loading turns the image, unless the user once asked GIMP never to turn this kind of file. */
int tally_orientation_left(const TallyOriginal *original) {
  g_autofree char *name = g_strdup_printf("gimp-metadata-exif-rotate(image/%s)",
                                          original->kind == TALLY_FILE_JPEG   ? "jpeg"
                                          : original->kind == TALLY_FILE_PNG  ? "png"
                                          : original->kind == TALLY_FILE_TIFF ? "tiff"
                                                                              : "webp");
  GimpParasite *wish = gimp_get_parasite(name);
  const gboolean turned =
      !wish || strncmp(gimp_parasite_data(wish), "no", gimp_parasite_data_size(wish)) != 0;
  gimp_parasite_free(wish);
  /* GIMP asks gexiv2, which cannot read a BigTIFF. */
  return turned && tally_tagged_orientation(original->path) != 1 ? 1 : original->orientation;
}

#define INT(value) GIMP_PDB_INT32, (int)(value)
#define REAL(value) GIMP_PDB_FLOAT, (double)(value)

gboolean tally_export(TallyExporter exporter, TallyItem layer, const char *path,
                      const TallyOriginal *original, GError **error) {
  enum { NO_SUBSAMPLING = 2, KEY_FRAME_DISTANCE = 50 };
  const TallyImage image = gimp_item_get_image(layer);
  g_autofree char *uri = g_filename_to_uri(path, NULL, NULL);
  int count;
#define SAVE(procedure, target, ...)                                                               \
  finish(gimp_run_procedure(procedure, &count, INT(GIMP_RUN_NONINTERACTIVE), GIMP_PDB_IMAGE,       \
                            image, GIMP_PDB_DRAWABLE, layer, GIMP_PDB_STRING, target,              \
                            GIMP_PDB_STRING, target, __VA_ARGS__, GIMP_PDB_END),                   \
         &count, NULL, error)
  switch (exporter) {
  case TALLY_EXPORT_JPEG: /* smoothing, optimize, progressive, comment, …, baseline, restart, DCT */
    return SAVE("file-jpeg-save", path, REAL(QUALITY / 100.0), REAL(0), INT(TRUE), INT(FALSE),
                GIMP_PDB_STRING, "", INT(NO_SUBSAMPLING), INT(TRUE), INT(0), INT(0));
  case TALLY_EXPORT_PNG: /* interlace, compression, bKGD, gAMA, oFFs, pHYs, tIME */
    return SAVE("file-png-save", path, INT(FALSE), INT(6), INT(FALSE), INT(FALSE), INT(FALSE),
                INT(TRUE), INT(FALSE));
  case TALLY_EXPORT_WEBP: /* preset, …, alpha's quality, then animation and metadata */
    return SAVE("file-webp-save", path, INT(0), INT(original->lossless), REAL(QUALITY), REAL(100),
                INT(FALSE), INT(FALSE), INT(FALSE), INT(KEY_FRAME_DISTANCE), INT(FALSE), INT(FALSE),
                INT(FALSE), INT(0), INT(FALSE));
  case TALLY_EXPORT_HEIF:
  case TALLY_EXPORT_AVIF:
    return SAVE(exporter == TALLY_EXPORT_HEIF ? "file-heif-save" : "file-heif-av1-save", uri,
                INT(QUALITY), INT(original->lossless));
  default:
    return gimp_file_save(GIMP_RUN_NONINTERACTIVE, image, layer, path, path) ||
           fail_as_gimp_did(error);
  }
#undef SAVE
}

gboolean tally_run_filter(const TallyFilter *filter, TallyItem layer, const char *options,
                          TallyItem *result, GError **error) {
  g_autofree char *name = g_strconcat("plug-in-tally-", filter->name, NULL);
  int count;
  if (!gimp_procedural_db_proc_exists(name))
    return fail_for_lack_of(name, error);
  return finish(gimp_run_procedure(name, &count, INT(GIMP_RUN_NONINTERACTIVE), GIMP_PDB_IMAGE,
                                   gimp_item_get_image(layer), GIMP_PDB_DRAWABLE, layer,
                                   GIMP_PDB_STRING, options, GIMP_PDB_END),
                &count, result, error);
}

#endif
