#include "driver/input.h"

#include "common/i18n.h"
#include "driver/picture-source.h"

#include <errno.h>
#include <glib/gstdio.h>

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

/* Only GDAL reads every kind of TIFF right, and only it gives a PNG's palette indices. */
static gboolean suits_gdal(const TallyInput *input) {
  if (input->reading == TALLY_READ_PICTURE)
    return FALSE;
  return !input->loader || tally_vips_handles(input->loader, "Tiff") ||
         tally_vips_handles(input->loader, "Jp2k") || g_str_has_suffix(input->path, ".vrt") ||
         (input->reading == TALLY_READ_INDICES && tally_vips_handles(input->loader, "Png"));
}

TallyInput *tally_input_new(const char *name, TallyReading reading, GError **error) {
  g_autoptr(TallyInput) input = g_new0(TallyInput, 1);
  input->reading = reading;
  if (!locate(input, name, error))
    return NULL;
  input->loader = vips_foreign_find_load(input->path);
  vips_error_clear();
  if (suits_gdal(input)) {
    input->loader = NULL;
  } else if (!input->loader) {
    tally_set_error(error, TALLY_ERROR_INPUT, _("It is not an image in a format that Tally reads"));
    return NULL;
  }
  return g_steal_pointer(&input);
}

void tally_input_free(TallyInput *input) {
  if (!input)
    return;
  tally_staged_file_free(input->spool);
  g_free(input->path);
  g_free(input);
}

TallySource *tally_input_open(TallyInput *input, int page, GError **error) {
  if (input->loader)
    return tally_picture_open(input->loader, input->path, page, &input->pages, error);
  const TallyGdal *gdal = tally_gdal(error);
  return gdal ? gdal->open(input->path, page, input->reading == TALLY_READ_INDICES, &input->pages,
                           error)
              : NULL;
}
