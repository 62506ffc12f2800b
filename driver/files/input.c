#include "driver/files/input.h"

#include "common/i18n.h"
#include "driver/files/picture-source.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <tiffio.h>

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

/* GDAL leaves these as stored, or makes other colours of them than any other format gives. */
static gboolean needs_converting(const TallyTiffPage *page, TallyReading reading) {
  return page->turned || page->premultiplied || page->photometric == PHOTOMETRIC_SEPARATED ||
         page->photometric == PHOTOMETRIC_CIELAB ||
         (page->photometric == PHOTOMETRIC_PALETTE && page->bits <= 8 &&
          reading != TALLY_READ_INDICES);
}

/* Only GDAL reads every layout of TIFF right, and only it gives a PNG's palette indices. */
static gboolean suits_gdal(const TallyInput *input, int page) {
  const TallyTiffPage *tiff = tally_input_tiff_page(input, page);
  if (input->reading == TALLY_READ_PICTURE)
    return FALSE;
  if (tiff)
    return tiff->measured || !needs_converting(tiff, input->reading);
  return !*input->loader || tally_vips_handles(input->loader, "Jp2k") ||
         (input->reading == TALLY_READ_INDICES && tally_vips_handles(input->loader, "Png"));
}

static gboolean is_vrt(const char *path) {
  return g_regex_match_simple("\\.vrt\\z", path, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static const char *find_loader(const char *path) {
  /* ImageMagick would take a VRT for a drawing. */
  if (is_vrt(path))
    return "";
  const char *loader = vips_foreign_find_load(path);
  vips_error_clear();
  return loader ? loader : "";
}

TallyInput *tally_input_new(const char *name, TallyReading reading, double dpi, GError **error) {
  g_autoptr(TallyInput) input = g_new0(TallyInput, 1);
  input->reading = reading;
  input->dpi = dpi;
  input->warnings = g_ptr_array_new_with_free_func(g_free);
  if (!locate(input, name, error))
    return NULL;
  input->loader = find_loader(input->path);
  if (!*input->loader && reading == TALLY_READ_PICTURE) {
    tally_set_error(error, TALLY_ERROR_INPUT, _("It is not an image in a format that Tally reads"));
    return NULL;
  }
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
  g_free(input->path);
  g_free(input);
}

TallySource *tally_input_open(TallyInput *input, int page, GError **error) {
  if (!suits_gdal(input, page))
    return tally_picture_open(input, page, error);
  const TallyTiffPage *tiff = tally_input_tiff_page(input, page);
  const TallyGdal *gdal = tally_gdal(error);
  return gdal ? gdal->open(input->path, tiff ? tiff->directory : 0,
                           input->reading == TALLY_READ_INDICES, error)
              : NULL;
}

TallySource *tally_input_open_map(TallyInput *map, int page, const TallyInput *input G_GNUC_UNUSED,
                                  int input_page G_GNUC_UNUSED, GError **error) {
  return tally_input_open(map, page, error);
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
