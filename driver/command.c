#include "driver/command.h"

#include "common/error.h"
#include "common/i18n.h"
#include "common/shared-params.h"
#include "driver/staged-file.h"

enum { DEFAULT_QUALITY = 95 };

typedef struct {
  GArray *entries;
  GPtrArray *strings; /* that the entries point to */
  char **files;
  char *files_from;
} Flags;

static void clear_flags(Flags *flags) {
  g_array_unref(flags->entries);
  g_ptr_array_unref(flags->strings);
  g_strfreev(flags->files);
  g_free(flags->files_from);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Flags, clear_flags)

static gboolean set_option(const char *flag, const char *value, void *options, GError **error) {
  const char *name = flag + strlen("--");
  const TallyParam *param = tally_options_find(options, name, NULL);
  if (!param)
    return tally_options_set(options, tally_options_find(options, name + strlen("no-"), NULL),
                             "off", error);
  return tally_options_set(options, param, value ? value : "on", error);
}

static const char *keep(Flags *flags, char *string) {
  g_ptr_array_add(flags->strings, string);
  return string;
}

static const char *placeholder(const TallyParam *param) {
  static const char *const by_type[] = {
      [TALLY_PARAM_INTEGER] = "N",    [TALLY_PARAM_REAL] = "NUMBER", [TALLY_PARAM_CHOICE] = "NAME",
      [TALLY_PARAM_CHOICES] = "LIST", [TALLY_PARAM_MAP] = "FILE",    [TALLY_PARAM_OUTPUT] = "FILE"};
  return param->syntax ? param->syntax : by_type[param->type];
}

static void add_param_flags(Flags *flags, const TallyParam *param) {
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

static void add_flags(Flags *flags, TallyCommand *command) {
  const TallyParam *const *params = tally_options_params(command->options);
  for (int shared = 0; shared < 2; shared++)
    for (const TallyParam *const *param = params; *param; param++)
      if (tally_param_is_shared(*param) == shared)
        add_param_flags(flags, *param);
  const GOptionEntry own[] = {
      {"batch", 0, 0, G_OPTION_ARG_NONE, &command->batch, _("Take every file named as an input."),
       NULL},
      {"files-from", 0, 0, G_OPTION_ARG_FILENAME, &flags->files_from,
       _("Read a batch's inputs from this file, one to a line."), "FILE"},
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &command->output,
       _("Where results go. A batch fills in {dir}, {stem} and {ext} from each input."), "PATTERN"},
      {"skip-existing", 0, 0, G_OPTION_ARG_NONE, &command->skip_existing,
       _("Leave out inputs whose output exists."), NULL},
      {"report", 0, 0, G_OPTION_ARG_FILENAME, &command->report,
       _("Write the report here, not to standard output."), "FILE"},
      {"quality", 0, 0, G_OPTION_ARG_INT, &command->quality,
       _("For JPEG and other lossy formats, from 1 to 100. Default: 95."), "N"},
      {"quiet", 'q', 0, G_OPTION_ARG_NONE, &command->quiet,
       _("Print only errors and measurements."), NULL},
      {"verbose", 'v', 0, G_OPTION_ARG_NONE, &command->verbose,
       _("Name the device used, and time each stage."), NULL},
      {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags->files, NULL,
       "INPUT [OUTPUT]"},
  };
  g_array_append_vals(flags->entries, own, G_N_ELEMENTS(own));
}

static gboolean read_flags(Flags *flags, TallyCommand *command, char **arguments, GError **error) {
  const TallyFilter *filter = tally_options_filter(command->options);
  g_autoptr(GOptionContext) context = g_option_context_new(NULL);
  GOptionGroup *group = g_option_group_new(filter->name, "", "", command->options, NULL);
  g_option_group_add_entries(group, (GOptionEntry *)flags->entries->data);
  g_option_context_set_main_group(context, group);
  g_option_context_set_summary(context, _(filter->help));
  g_option_context_set_description(context,
                                   keep(flags, g_strdup_printf("%s\n  tally %s %s\n", _("Example:"),
                                                               filter->name, filter->example)));

  g_auto(GStrv) unread = g_strdupv(arguments);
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

static gboolean read_list(TallyCommand *command, const char *name, GError **error) {
  g_autofree char *bytes = NULL;
  gsize size;
  if (!g_file_get_contents(tally_is_standard_stream(name) ? "/dev/stdin" : name, &bytes, &size,
                           error))
    return FALSE;
  /* Windows PowerShell writes lists as UTF-16. */
  const gboolean wide = g_str_has_prefix(bytes, "\xFF\xFE") || g_str_has_prefix(bytes, "\xFE\xFF");
  g_autofree char *text = wide
                              ? g_convert(bytes, (gssize)size, "UTF-8", "UTF-16", NULL, NULL, error)
                              : g_steal_pointer(&bytes);
  if (!text)
    return FALSE;
  if (!wide && strlen(text) != size)
    return tally_fail(error, TALLY_ERROR_OPTION,
                      _("“%s” is not a text file with a name on each line"), name);
  g_auto(GStrv) lines =
      g_strsplit_set(text + (g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0), "\r\n", -1);
  for (char **line = lines; *line; line++) {
    /* Spaces and quotes around a name are part of it only if such a file exists. */
    if (!g_file_test(*line, G_FILE_TEST_EXISTS) &&
        g_regex_match_simple("^\".+\"$", g_strstrip(*line), G_REGEX_RAW, 0))
      g_ptr_array_add(command->inputs, g_strndup(*line + 1, strlen(*line) - 2));
    else if (**line)
      g_ptr_array_add(command->inputs, g_strdup(*line));
  }
  return TRUE;
}

static gboolean take_files(TallyCommand *command, const Flags *flags, GError **error) {
  const TallyFilter *filter = tally_options_filter(command->options);
  for (char **file = flags->files; file && *file; file++)
    g_ptr_array_add(command->inputs, g_strdup(*file));
  command->batch |= flags->files_from != NULL;
  if (flags->files_from && !read_list(command, flags->files_from, error))
    return FALSE;
  if (!command->batch && !command->output && command->inputs->len == 2)
    command->output = g_ptr_array_steal_index(command->inputs, 1);
  if (command->inputs->len == 0)
    return tally_fail(error, TALLY_ERROR_OPTION, _("No input was given. Try “tally %s --help”"),
                      filter->name);
  if (!command->batch && command->inputs->len > 1)
    return tally_fail(error, TALLY_ERROR_OPTION,
                      _("Give one input and one output, or use --batch for several inputs"));
  if (!command->output && !(filter->flags & TALLY_FILTER_MEASURES))
    return tally_fail(error, TALLY_ERROR_OPTION,
                      _("%s needs an output: a second file name, or --output"), filter->name);
  if (!command->output && command->skip_existing)
    return tally_fail(error, TALLY_ERROR_OPTION, _("--skip-existing needs an output to look for"));
  return TRUE;
}

gboolean tally_command_parse(TallyCommand *command, char **arguments, GError **error) {
  const TallyFilter *filter = tally_filter_find(arguments[0], error);
  if (!filter)
    return FALSE;
  *command = (TallyCommand){tally_options_new(filter, TALLY_IN_DRIVER),
                            g_ptr_array_new_with_free_func(g_free), .quality = DEFAULT_QUALITY};
  const char *device = g_getenv("TALLY_DEVICE");
  if (device && *device &&
      !tally_options_set(command->options, &tally_param_device, device, error)) {
    g_prefix_error(error, "TALLY_DEVICE: ");
    return FALSE;
  }
  g_auto(Flags) flags = {g_array_new(TRUE, FALSE, sizeof(GOptionEntry)),
                         g_ptr_array_new_with_free_func(g_free), NULL, NULL};
  add_flags(&flags, command);
  g_set_prgname(keep(&flags, g_strconcat("tally ", filter->name, NULL)));
  if (!read_flags(&flags, command, arguments, error) ||
      !tally_options_check(command->options, error))
    return FALSE;
  if (command->quality < 1 || command->quality > 100)
    return tally_fail(error, TALLY_ERROR_OPTION, _("quality: %d is not from 1 to 100"),
                      command->quality);
  return take_files(command, &flags, error);
}

void tally_command_clear(TallyCommand *command) {
  tally_options_free(command->options);
  g_clear_pointer(&command->inputs, g_ptr_array_unref);
  g_free(command->output);
  g_free(command->report);
}
