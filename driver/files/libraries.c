#include "driver/files/libraries.h"

#include "common/i18n.h"
#include "common/installed.h"
#include "common/text.h"

#include <gmodule.h>

static void ignore_log(const char *domain G_GNUC_UNUSED, GLogLevelFlags level G_GNUC_UNUSED,
                       const char *message G_GNUC_UNUSED, void *unused G_GNUC_UNUSED) {}

static _Thread_local gboolean loading, out_of_range;

static void note_range(const char *domain, GLogLevelFlags level, const char *message, void *data) {
  out_of_range = TRUE;
  if (!loading)
    g_log_default_handler(domain, level, message, data);
}

/* By default libvips fills a truncated file out with grey. A size beyond its range only draws a
 * warning from GObject, and leaves an image of one pixel. */
VipsImage *tally_vips_load(const char *loader, const char *path, int page) {
  VipsImage *image = NULL;
  loading = TRUE;
  out_of_range = FALSE;
  const int status = vips_call(loader, path, &image, "fail_on", VIPS_FAIL_ON_ERROR,
                               page < 0 ? NULL : "page", page, NULL);
  loading = FALSE;
  if (status == 0 && out_of_range)
    g_clear_object(&image);
  return image;
}

gboolean tally_vips_start(GError **error) {
  g_log_set_handler("VIPS", G_LOG_LEVEL_WARNING, ignore_log, NULL);
  g_log_set_handler("GLib-GObject", G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL, note_range, NULL);
  if (VIPS_INIT("tally"))
    return tally_vips_fail(TALLY_ERROR_INPUT, error);
  /* The cache would keep a batch's files open, and take a rewritten file for its old self. */
  vips_cache_set_max(0);
  return TRUE;
}

gboolean tally_vips_fail(TallyErrorCode code, GError **error) {
  g_autofree char *log = vips_error_buffer_copy();
  g_auto(GStrv) lines = tally_split_list(log, "\n");
  /* Later lines mostly repeat the first, once for each thread. */
  const gboolean two = lines[0] && lines[1] && !g_str_equal(lines[0], lines[1]);
  return tally_fail(error, code, "%s%s%s", lines[0] ? lines[0] : _("It is truncated or damaged"),
                    two ? "; " : "", two ? lines[1] : "");
}

gboolean tally_vips_handles(const char *operation, const char *format) {
  return g_regex_match_simple(format, operation, G_REGEX_CASELESS, 0);
}

const TallyGdal *tally_gdal(GError **error) {
  static const TallyGdal *gdal;
  static char *problem;
  static gsize tried;
  if (g_once_init_enter(&tried)) {
    g_autofree char *path = tally_beside_program("tally-gdal.so", PKGLIBDIR "/tally-gdal.so");
    GModule *module = g_module_open(path, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
    TallyGdalEntry entry;
    if (module && g_module_symbol(module, "tally_gdal_entry", (void **)&entry))
      gdal = entry();
    else
      problem = g_strdup(g_module_error());
    g_once_init_leave(&tried, 1);
  }
  if (!gdal)
    tally_set_error(error, TALLY_ERROR_INPUT,
                    _("This needs Tally's GDAL module, which is not installed: %s"), problem);
  return gdal;
}
