#include "config.h"

#include "driver/cli/reference.h"

#include "common/filters.h"
#include "common/options/presets.h"
#include "driver/cli/flags.h"

static void print_roff(const char *before, const char *text) {
  g_autoptr(GString) escaped = g_string_new(text);
  g_string_replace(escaped, "\\", "\\e", 0);
  g_string_replace(escaped, "-", "\\-", 0);
  g_print("%s\\&%s\n", before, escaped->str);
}

static void print_flags(const TallyFilter *filter, gboolean own) {
  g_auto(TallyCommand) command = {.options = tally_options_new(filter, TALLY_IN_DRIVER)};
  g_auto(TallyFlags) flags;
  tally_flags_init(&flags, &command);
  const GOptionEntry *entries = (GOptionEntry *)flags.entries->data,
                     *shared = entries + flags.own_count;
  for (const GOptionEntry *entry = own ? entries : shared; own ? entry < shared : *entry->long_name;
       entry++) {
    g_autofree char *flag =
        g_strjoin("", "--", entry->long_name,
                  entry->arg_description && !(entry->flags & G_OPTION_FLAG_NO_ARG) ? " " : NULL,
                  entry->arg_description, NULL);
    print_roff(".TP\n.B ", flag);
    print_roff("", entry->description);
  }
}

void tally_print_man_page(void) {
  g_print(".TH TALLY 1 \"\" \"Tally " PACKAGE_VERSION "\"\n.nh\n.ad l\n"
          ".SH NAME\ntally \\- texture maps, line finding, lens blur and splats, on a GPU or CPU\n"
          ".SH SYNOPSIS\n.B tally\n.IR FILTER \" [\" OPTION \"...] \" INPUT \" [\" OUTPUT ]\n.br\n"
          ".B tally\n.IR FILTER \" [\" OPTION ...]\n.B \\-\\-batch\n.IR INPUT ...\n.br\n.B tally "
          "devices\n"
          ".SH DESCRIPTION\nRuns one of Tally's GIMP filters on image files. The result is the "
          "same on every "
          "device.\nA file named \\- is standard input or output.\n.B tally devices\nlists the "
          "GPUs, or says "
          "why there is none.\n.SH OPTIONS OF EVERY FILTER\n");
  print_flags(tally_filters[0], FALSE);
  g_print(".SH FILTERS\n");
  for (const TallyFilter *const *filter = tally_filters; *filter; filter++) {
    g_autofree char *example = g_strjoin(" ", "tally", (*filter)->name, (*filter)->example, NULL);
    print_roff(".SS ", (*filter)->name);
    print_roff("", (*filter)->help);
    print_roff(".IP\n", example);
    print_flags(*filter, TRUE);
  }
  g_print(".SH ENVIRONMENT\n.TP\n.B TALLY_DEVICE\nThe default for \\-\\-device.\n"
          ".SH FILES\n.TP\n.I ~/.config/gimp\\-tally/presets.ini\nYour own presets.\n"
          ".SH EXIT STATUS\n0 for success, 1 if a job failed, and 2 for a wrong call.\n"
          ".SH SEE ALSO\n.BR gimp (1)\n");
}

static void print_presets(const TallyFilter *filter) {
  g_autoptr(GArray) presets = tally_presets_of(filter, NULL);
  for (guint i = 0; i < presets->len; i++)
    g_print("%s\n", g_array_index(presets, TallyPreset, i).name);
}

void tally_print_completions(const char *name, const char *previous) {
  for (const TallyFilter *const *filter = tally_filters; !name && *filter; filter++)
    g_print("%s\n%s", (*filter)->name, filter[1] ? "" : "devices\n");
  const TallyFilter *filter = name ? tally_filter_find(name, NULL) : NULL;
  if (!filter)
    return;
  g_auto(TallyCommand) command = {.options = tally_options_new(filter, TALLY_IN_DRIVER)};
  g_auto(TallyFlags) flags;
  tally_flags_init(&flags, &command);
  const TallyParam *param = g_str_has_prefix(previous, "--")
                                ? tally_options_find(command.options, previous + 2, NULL)
                                : NULL;
  if (g_str_equal(previous, "--compression"))
    param = &tally_compression_param;
  else if (g_str_equal(previous, "--preset"))
    print_presets(filter);
  else if (g_str_equal(previous, "--device"))
    g_print("auto\ncpu\ncuda\n");
  for (const TallyChoice *choice = param ? param->choices : NULL; choice && choice->name; choice++)
    g_print("%s\n", choice->name);
  for (const GOptionEntry *entry = (GOptionEntry *)flags.entries->data;
       !*previous && *entry->long_name; entry++)
    g_print("--%s\n", entry->long_name);
}
