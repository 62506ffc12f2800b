#include "plugins/folders/original.h"

#include "common/base/error.h"
#include "common/base/i18n.h"

gboolean tally_leave_to_driver(GError **error, const char *cause) {
  return tally_fail(error, TALLY_ERROR_INPUT, _("%s. Use the tally command for this file"), cause);
}

gboolean tally_refuse_animation(GError **error) {
  return tally_leave_to_driver(error,
                               _("It holds several frames or parts, and only one would be kept"));
}

gboolean tally_refuse_truncated(GError **error) {
  return tally_fail(error, TALLY_ERROR_INPUT, _("The file is cut short"));
}

void tally_original_free(TallyOriginal *original) {
  g_free(original->path);
  g_bytes_unref(original->bytes);
  g_array_unref(original->pages);
  g_free(original);
}

char *tally_original_side_file(const TallyOriginal *original) {
  const char *dot = strrchr(original->path, '.');
  g_autofree char *stem = g_strndup(original->path, dot - original->path);
  g_autofree char *short_world = g_strdup_printf(".%c%cw", dot[1], dot[strlen(dot) - 1]);
  g_autofree char *long_world = g_strconcat(dot, "w", NULL);
  const char *const endings[] = {short_world, long_world, ".wld"};
  for (size_t i = 0; i < 2 * G_N_ELEMENTS(endings); i++) {
    g_autofree char *ending = (i % 2 ? g_ascii_strup : g_ascii_strdown)(endings[i / 2], -1);
    g_autofree char *path = g_strconcat(stem, ending, NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
      return g_path_get_basename(path);
  }
  /* GDAL leaves these for mere statistics too. */
  g_autofree char *notes = g_strconcat(original->path, ".aux.xml", NULL);
  g_autofree char *text = NULL;
  return g_file_get_contents(notes, &text, NULL, NULL) &&
                 g_regex_match_simple("<(GeoTransform|GCPList|NoDataValue)", text, G_REGEX_RAW, 0)
             ? g_path_get_basename(notes)
             : NULL;
}
