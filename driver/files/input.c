#include "driver/files/input.h"

#include "common/base/i18n.h"
#include "driver/files/flo.h"
#include "driver/files/paths.h"
#include "driver/files/side-files.h"

#include <errno.h>
#include <glib/gstdio.h>

#define EXR_MAGIC "v/1\x01"

static gboolean locate(TallyInput *input, const char *name, GError **error) {
  GStatBuf file = {0};
  if (!tally_is_standard_stream(name) && (g_stat(name, &file) != 0 || g_access(name, R_OK) != 0))
    return tally_fail(error, TALLY_ERROR_INPUT, "%s", g_strerror(errno));
  if (S_ISDIR(file.st_mode))
    return tally_fail(error, TALLY_ERROR_INPUT, "%s", g_strerror(EISDIR));
  if (!S_ISREG(file.st_mode) && !(input->spool = tally_spool(name, error)))
    return FALSE;
  g_autofree char *here = g_get_current_dir();
  const char *path = input->spool ? input->spool->path : name;
  input->path = g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(here, path, NULL);
  return (g_stat(input->path, &file) == 0 && file.st_size > 0) ||
         tally_fail(error, TALLY_ERROR_INPUT, _("It is empty"));
}

static gboolean is_vrt(const char *path) {
  return g_regex_match_simple("\\.vrt\\z", path, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static gboolean is_flo(const char *path) {
  return g_regex_match_simple("\\.flo\\z", path, G_REGEX_CASELESS | G_REGEX_RAW, 0) ||
         tally_file_begins_with_text(path, TALLY_FLO_MAGIC);
}

static const char *find_loader(const char *path) {
  /* ImageMagick would take a VRT for a drawing. */
  if (is_vrt(path))
    return "";
  if (tally_file_begins_with_text(path, EXR_MAGIC)) /* whatever loaders libvips has */
    return "openexrload";
  const char *loader = vips_foreign_find_load(path);
  vips_error_clear();
  /* ImageMagick would lose the samples' depth and their place. */
  if (!loader || (tally_vips_handles(loader, "Magick") && tally_gdal_knows(path)))
    return "";
  return loader;
}

TallyInput *tally_input_new(const char *name, TallyReading reading, double dpi, GError **error) {
  g_autoptr(TallyInput) input = g_new0(TallyInput, 1);
  input->reading = reading;
  input->dpi = dpi;
  input->warnings = g_ptr_array_new_with_free_func(g_free);
  if (!locate(input, name, error))
    return NULL;
  input->loader = reading == TALLY_READ_FLOW && is_flo(input->path) ? TALLY_FLO_LOADER
                                                                    : find_loader(input->path);
  if (tally_vips_handles(input->loader, "Png"))
    input->png = tally_png_facts_read(input->path);
  if (input->png && input->png->animated)
    tally_input_warn_of_frames(input);
  if (tally_vips_handles(input->loader, "Tiff") &&
      !(input->tiff_pages = tally_tiff_pages(input->path, error))) {
    tally_staged_file_hide_path(input->spool, error);
    return NULL;
  }
  input->pages = input->tiff_pages ? (int)input->tiff_pages->len : 1;
  return g_steal_pointer(&input);
}

void tally_input_free(TallyInput *input) {
  if (!input)
    return;
  tally_staged_file_free(input->spool);
  if (input->tiff_pages)
    g_array_unref(input->tiff_pages);
  g_ptr_array_unref(input->warnings);
  tally_png_facts_free(input->png);
  g_clear_object(&input->frames);
  g_bytes_unref(input->unblurred);
  g_free(input->path);
  g_free(input);
}

GStrv tally_files_behind(const char *name) {
  if (!is_vrt(name) || !g_file_test(name, G_FILE_TEST_IS_REGULAR))
    return NULL;
  g_autofree char *path = g_canonicalize_filename(name, NULL);
  const TallyGdal *gdal = tally_gdal(NULL);
  return gdal ? gdal->list_files(path) : NULL;
}

const TallyTiffPage *tally_input_tiff_page(const TallyInput *input, int page) {
  return input->tiff_pages ? &g_array_index(input->tiff_pages, TallyTiffPage, page) : NULL;
}

TallyGdalPage tally_input_gdal_page(const TallyInput *input, int page) {
  const TallyTiffPage *tiff = tally_input_tiff_page(input, page);
  return (TallyGdalPage){input->path, tiff && tiff->directory > 0 ? tiff->offset : 0};
}

static gboolean has_side_files(const char *path) {
  g_autoptr(GPtrArray) files = tally_side_files_read(path);
  return files->len > 0;
}

gboolean tally_input_is_located(const TallyInput *input, int page) {
  const TallyTiffPage *tiff = tally_input_tiff_page(input, page);
  const gboolean likely = (tiff && tiff->georeferenced) || !*input->loader ||
                          tally_vips_handles(input->loader, "Jp2k") || has_side_files(input->path);
  const TallyGdal *gdal = likely ? tally_gdal(NULL) : NULL;
  return gdal && gdal->is_located(tally_input_gdal_page(input, page));
}

void tally_input_warn_of_frames(TallyInput *input) {
  tally_add_warning(
      input->warnings, "%s",
      _("It has several frames, and only the first is read. Save it as a TIFF to have all"));
}
