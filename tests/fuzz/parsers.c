/* Any text goes to each parser that Tally has, and what one accepts must survive being written
 * back. */
#include "common/base/text.h"
#include "common/filters.h"
#include "common/options/presets.h"
#include "common/report/report.h"
#include "driver/cli/typed-names.h"
#include "tests/fuzz/target.h"

#include <glib/gstdio.h>
#include <stdlib.h>

static char *config_folder, *presets_file;

static void remove_config(void) {
  g_autofree char *folder = g_path_get_dirname(presets_file);
  g_remove(presets_file);
  g_remove(folder);
  g_remove(config_folder);
}

static void set_presets_file(const char *bytes, size_t size) {
  if (!presets_file) {
    config_folder = g_dir_make_tmp("tally-fuzz-XXXXXX", NULL);
    g_setenv("XDG_CONFIG_HOME", config_folder, TRUE);
    g_assert_cmpstr(g_get_user_config_dir(), ==, config_folder);
    g_autofree char *folder = g_build_filename(config_folder, "gimp-tally", NULL);
    g_mkdir(folder, 0700);
    presets_file = g_build_filename(folder, "presets.ini", NULL);
    (void)atexit(remove_config);
  }
  g_file_set_contents_full(presets_file, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
}

static void check_value(const TallyParam *param, const char *text) {
  double number, again;
  g_autoptr(GError) error = NULL;
  g_autofree char *standard = tally_param_parse(param, text, &number, &error);
  g_assert_true(standard ? !error : g_utf8_validate(error->message, -1, NULL));
  g_autofree char *same = standard ? tally_param_parse(param, standard, &again, NULL) : NULL;
  g_assert_cmpstr(same, ==, standard);
}

static void check_round_trip(const TallyOptions *options, TallyHost host) {
  g_autoptr(TallyOptions) copy = tally_options_new(tally_options_filter(options), host);
  g_autofree char *written = tally_options_to_string(options);
  g_assert_true(tally_options_parse(copy, written, NULL));
  g_autofree char *rewritten = tally_options_to_string(copy);
  g_assert_cmpstr(rewritten, ==, written);
  tally_options_check(options, NULL);
}

static void check_options(const TallyFilter *filter, TallyHost host, const char *text) {
  g_autoptr(TallyOptions) options = tally_options_new(filter, host);
  if (tally_options_parse(options, text, NULL))
    check_round_trip(options, host);
  for (const TallyParam *const *param = tally_options_params(options); *param; param++) {
    check_value(*param, text);
    tally_options_set(options, *param, text, NULL);
  }
  check_round_trip(options, host);
}

static void check_presets(const TallyFilter *filter, const char *text) {
  g_autoptr(TallyOptions) options = tally_options_new(filter, TALLY_IN_GIMP);
  g_autoptr(GArray) presets = tally_presets_of(filter, NULL);
  if (presets->len > 0)
    tally_preset_apply(options, g_array_index(presets, TallyPreset, presets->len - 1).name, NULL);
  if (tally_preset_store(filter, text, options, NULL))
    g_assert_true(tally_preset_apply(options, text, NULL));
}

static void check_names(const char *text, size_t size) {
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  tally_read_names(text, size, "list", names, NULL);
  for (guint i = 0; i < names->len; i++) {
    g_assert_true(*(char *)names->pdata[i] && !strpbrk(names->pdata[i], "\r\n"));
    g_free(tally_fill_pattern(names->pdata[0], names->pdata[i]));
  }
}

static void check_escapes(const char *text) {
  g_autofree char *name = tally_name_text(text);
  g_autofree char *shown = tally_printable_text(text);
  g_assert_true(g_utf8_validate(name, -1, NULL) && g_utf8_validate(shown, -1, NULL));
  for (const char *c = shown; *c; c = g_utf8_next_char(c))
    g_assert_false(g_unichar_iscntrl(g_utf8_get_char(c)));
  /* A file that is named as this one is shown must not pass for it. */
  g_autofree char *again = tally_name_text(name);
  g_assert_true(g_str_equal(name, text) || !g_str_equal(again, name));
}

static void check_report(TallyFormat format, const char *text) {
  g_autoptr(TallyReport) report = tally_report_new(format);
  tally_report_add_failure(report, text, 1, text);
  g_autofree char *written = tally_report_take(report, TRUE);
  g_assert_true(g_utf8_validate(written, -1, NULL));
  if (format == TALLY_FORMAT_JSON)
    g_assert_cmpstr(strchr(written, '\n'), ==, "\n");
  else
    g_assert_null(strchr("=+-@", strchr(written, '\n')[1]));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size == 0)
    return 0;
  /* The first byte picks the filter and the host. */
  const guint filters = g_strv_length((char **)tally_filters);
  const TallyFilter *filter = tally_filters[data[0] % filters];
  g_autoptr(GString) text = g_string_new_len((const char *)data + 1, (gssize)size - 1);
  set_presets_file(text->str, *text->str == '[' ? text->len : 0);
  check_options(filter, data[0] / filters % 2 ? TALLY_IN_GIMP : TALLY_IN_DRIVER, text->str);
  check_presets(filter, text->str);
  check_names(text->str, text->len);
  check_escapes(text->str);
  check_report(TALLY_FORMAT_JSON, text->str);
  check_report(TALLY_FORMAT_CSV, text->str);
  return 0;
}
