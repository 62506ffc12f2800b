#include "driver/cli/typed-names.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "driver/files/raster-name.h"

gboolean tally_read_names(const char *bytes, size_t size, const char *title, GPtrArray *names,
                          GError **error) {
  /* Windows PowerShell writes lists as UTF-16. */
  const gboolean wide = g_str_has_prefix(bytes, "\xFF\xFE") || g_str_has_prefix(bytes, "\xFE\xFF");
  g_autofree char *text =
      wide ? g_convert(bytes, (gssize)size, "UTF-8", "UTF-16", NULL, &size, NULL) : g_strdup(bytes);
  if (!text || strlen(text) != size)
    return tally_fail(error, TALLY_ERROR_OPTION,
                      _("“%s” is not a text file with a name on each line"), title);
  g_auto(GStrv) lines =
      g_strsplit_set(text + (g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0), "\r\n", -1);
  for (char **line = lines; *line; line++) {
    /* Spaces and quotes around a name are part of it only if such a file exists. */
    if (!g_file_test(*line, G_FILE_TEST_EXISTS) &&
        g_regex_match_simple("^\".+\"\\z", g_strstrip(*line), G_REGEX_RAW | G_REGEX_DOTALL, 0))
      g_ptr_array_add(names, g_strndup(*line + 1, strlen(*line) - 2));
    else if (**line)
      g_ptr_array_add(names, g_strdup(*line));
  }
  return TRUE;
}

/* Ends a file's own name before its extension, and returns that. */
static const char *split_extension(char *base) {
  char *dot = strrchr(base + 1, '.');
  if (!dot)
    return "";
  *dot = '\0';
  return dot + 1;
}

char *tally_fill_pattern(const char *pattern, const char *input) {
  g_auto(TallyRasterName) parsed = tally_raster_name_parse(input);
  g_autofree char *folder = g_path_get_dirname(parsed.file);
  g_autofree char *stem =
      g_path_get_basename(parsed.member && *parsed.member ? parsed.member : parsed.file);
  g_autofree char *zip = g_path_get_basename(parsed.file);
  g_autofree char *within = g_strdup(parsed.part ? parsed.part + strspn(parsed.part, "/") : "");
  split_extension(zip);
  const char *const parts[][2] = {{"{dir}", folder},
                                  {"{ext}", split_extension(stem)},
                                  {"{stem}", stem},
                                  {"{zip}", parsed.member ? zip : ""},
                                  {"{part}", g_strdelimit(within, "/:", '-')}};
  GString *name = g_string_new(NULL);
  /* One pass, so that braces in a file's own name stay as they are. */
  while (*pattern) {
    size_t part = 0;
    while (part < G_N_ELEMENTS(parts) && !g_str_has_prefix(pattern, parts[part][0]))
      part++;
    if (part < G_N_ELEMENTS(parts)) {
      g_string_append(name, parts[part][1]);
      pattern += strlen(parts[part][0]);
    } else {
      g_string_append_c(name, *pattern++);
    }
  }
  return g_string_free(name, FALSE);
}
