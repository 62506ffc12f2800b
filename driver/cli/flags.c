#include "driver/cli/flags.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/options/presets.h"
#include "common/options/shared-params.h"
#include "driver/cli/words.h"

const TallyParam tally_compression_param = {
    .name = "compression",
    .type = TALLY_PARAM_CHOICE,
    .choices = (const TallyChoice[]){{.name = "none"}, {.name = "deflate"}, {.name = "zstd"}, {0}}};

void tally_flags_clear(TallyFlags *flags) {
  g_array_unref(flags->entries);
  g_ptr_array_unref(flags->strings);
  g_strfreev(flags->files);
  g_free(flags->preset);
  g_free(flags->quality);
  g_free(flags->compression);
  g_free(flags->dpi);
}

static gboolean set_option(const char *flag, const char *value, void *options, GError **error) {
  const char *name = flag + strlen("--");
  const TallyParam *param = tally_options_find(options, name, NULL);
  if (!param)
    return tally_options_set(options, tally_options_find(options, name + strlen("no-"), NULL),
                             "off", error);
  return tally_options_set(options, param, value ? value : "on", error);
}

static const char *keep(TallyFlags *flags, char *string) {
  g_ptr_array_add(flags->strings, string);
  return string;
}

static const char *placeholder(const TallyParam *param) {
  static const char *const by_type[] = {
      [TALLY_PARAM_INTEGER] = "N",    [TALLY_PARAM_REAL] = "NUMBER", [TALLY_PARAM_CHOICE] = "NAME",
      [TALLY_PARAM_CHOICES] = "LIST", [TALLY_PARAM_MAP] = "FILE",    [TALLY_PARAM_OUTPUT] = "FILE"};
  return param->syntax ? param->syntax : by_type[param->type];
}

static void add_param_flags(TallyFlags *flags, const TallyParam *param) {
  const gboolean is_switch = param->type == TALLY_PARAM_SWITCH;
  /* As file names, values are passed on unconverted in every locale. */
  GOptionEntry entry = {param->name,
                        0,
                        is_switch ? G_OPTION_FLAG_NO_ARG : G_OPTION_FLAG_FILENAME,
                        G_OPTION_ARG_CALLBACK,
                        (void *)set_option,
                        keep(flags, tally_param_describe(param)),
                        placeholder(param)};
  g_array_append_val(flags->entries, entry);
  if (is_switch) {
    entry.long_name = keep(flags, g_strconcat("no-", param->name, NULL));
    entry.description = keep(flags, g_strdup_printf(_("Turn --%s off."), param->name));
    g_array_append_val(flags->entries, entry);
  }
}

static char *describe_presets(const TallyFilter *filter) {
  g_autoptr(GArray) presets = tally_presets_of(filter, NULL);
  g_autofree char *names = tally_preset_names(presets);
  return g_strdup_printf(_("Start from a preset: %s."), names);
}

static void add_params(TallyFlags *flags, const TallyOptions *options, gboolean shared) {
  for (const TallyParam *const *param = tally_options_params(options); *param; param++)
    if (tally_param_is_shared(*param) == shared)
      add_param_flags(flags, *param);
}

void tally_flags_init(TallyFlags *flags, TallyCommand *command) {
  *flags = (TallyFlags){.entries = g_array_new(TRUE, FALSE, sizeof(GOptionEntry)),
                        .strings = g_ptr_array_new_with_free_func(g_free)};
  const GOptionEntry preset = {
      "preset",
      0,
      0,
      G_OPTION_ARG_FILENAME,
      &flags->preset,
      keep(flags, describe_presets(tally_options_filter(command->options))),
      "NAME"};
  g_array_append_val(flags->entries, preset);
  add_params(flags, command->options, FALSE);
  flags->own_count = flags->entries->len;
  add_params(flags, command->options, TRUE);
  const GOptionEntry own[] = {
      {"batch", 0, 0, G_OPTION_ARG_NONE, &command->batch, _("Take every file named as an input."),
       NULL},
      {"files-from", 0, 0, G_OPTION_ARG_FILENAME, &command->list,
       _("Read a batch's inputs from this file, one to a line."), "FILE"},
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &command->output,
       _("Where results go. A batch fills in {dir}, {stem} and {ext} from each input."), "PATTERN"},
      {"skip-existing", 0, 0, G_OPTION_ARG_NONE, &command->skip_existing,
       _("Leave out inputs whose output exists."), NULL},
      {"report", 0, 0, G_OPTION_ARG_FILENAME, &command->report,
       _("Write the report here, not to standard output."), "FILE"},
      {"quality", 0, 0, G_OPTION_ARG_FILENAME, &flags->quality,
       _("For JPEG and other lossy formats, from 1 to 100. Default: 95."), "N"},
      {"compression", 0, 0, G_OPTION_ARG_FILENAME, &flags->compression,
       _("For TIFF outputs: none, deflate or zstd. By default a picture is compressed as its input "
         "was, and texture maps are not."),
       "NAME"},
      {"dpi", 0, 0, G_OPTION_ARG_FILENAME, &flags->dpi,
       _("The resolution at which PDF pages are rendered. Default: 300."), "N"},
      {"quiet", 'q', 0, G_OPTION_ARG_NONE, &command->quiet,
       _("Print only errors and measurements."), NULL},
      {"verbose", 'v', 0, G_OPTION_ARG_NONE, &command->verbose,
       _("Name the device used, and time each stage."), NULL},
      {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags->files, NULL,
       "INPUT [OUTPUT]"},
  };
  g_array_append_vals(flags->entries, own, G_N_ELEMENTS(own));
}

/* The driver's own switches are off unless given, so --help need not list their --no-NAME. */
static void add_opposites(TallyFlags *flags, GOptionGroup *group) {
  for (const GOptionEntry *entry = (GOptionEntry *)flags->entries->data; *entry->long_name;
       entry++) {
    if (entry->arg != G_OPTION_ARG_NONE)
      continue;
    const GOptionEntry opposite = {.long_name =
                                       keep(flags, g_strconcat("no-", entry->long_name, NULL)),
                                   .flags = G_OPTION_FLAG_REVERSE | G_OPTION_FLAG_HIDDEN,
                                   .arg = G_OPTION_ARG_NONE,
                                   .arg_data = entry->arg_data};
    g_option_group_add_entries(group, (GOptionEntry[]){opposite, G_OPTION_ENTRY_NULL});
  }
}

gboolean tally_flags_read(TallyFlags *flags, TallyCommand *command, char **arguments,
                          GError **error) {
  const TallyFilter *filter = tally_options_filter(command->options);
  g_set_prgname(keep(flags, g_strconcat("tally ", filter->name, NULL)));
  g_autoptr(GOptionContext) context = g_option_context_new(NULL);
  GOptionGroup *group = g_option_group_new(filter->name, "", "", command->options, NULL);
  g_option_group_add_entries(group, (GOptionEntry *)flags->entries->data);
  add_opposites(flags, group);
  g_option_context_set_main_group(context, group);
  g_option_context_set_summary(context, _(filter->help));
  g_option_context_set_description(context,
                                   keep(flags, g_strdup_printf("%s\n  tally %s %s\n", _("Example:"),
                                                               filter->name, filter->example)));

  g_auto(GStrv) unread = g_strdupv(arguments);
  if (!tally_settle_words(unread, (GOptionEntry *)flags->entries->data, error))
    return FALSE;
  g_autoptr(GError) problem = NULL;
  if (g_option_context_parse_strv(context, &unread, &problem))
    return TRUE;
  if (!g_error_matches(problem, G_OPTION_ERROR, G_OPTION_ERROR_UNKNOWN_OPTION))
    return tally_fail(error, TALLY_ERROR_OPTION, "%s", problem->message);
  g_autoptr(GString) names = g_string_new(NULL);
  for (const GOptionEntry *entry = (GOptionEntry *)flags->entries->data; *entry->long_name; entry++)
    g_string_append_printf(names, "%s--%s", names->len ? ", " : "", entry->long_name);
  return tally_fail(error, TALLY_ERROR_OPTION, _("%s. The options are: %s"), problem->message,
                    names->str);
}
