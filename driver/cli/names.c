#include "driver/cli/names.h"

#include "common/error.h"
#include "common/i18n.h"
#include "driver/cli/typed-names.h"
#include "driver/files/staged-file.h"

#include <stdlib.h>

char *tally_expand_name(const TallyCommand *command, const char *pattern, const char *input) {
  if (!pattern || !*pattern)
    return NULL;
  return command->batch ? tally_fill_pattern(pattern, input) : g_strdup(pattern);
}

char *tally_output_name(const TallyCommand *command, const TallyParam *param, const char *input) {
  if (param && param->type != TALLY_PARAM_OUTPUT)
    return NULL;
  return tally_expand_name(
      command, param ? tally_options_text(command->options, param) : command->output, input);
}

static GPtrArray *outputs_of(const TallyCommand *command, const char *input) {
  GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
  const TallyParam *const *param = tally_options_params(command->options);
  do { /* the list's final NULL stands for the main output */
    char *name = tally_output_name(command, *param, input);
    if (name)
      g_ptr_array_add(names, name);
  } while (*param++);
  return names;
}

gboolean tally_writes_standard_output(const TallyCommand *command) {
  g_autoptr(GPtrArray) names = outputs_of(command, command->inputs->pdata[0]);
  for (guint i = 0; i < names->len; i++)
    if (tally_is_standard_stream(names->pdata[i]))
      return TRUE;
  return FALSE;
}

/* One spelling for every way to name a file, whether it exists yet or not. */
static char *identity_of(const char *name) {
  char *resolved = realpath(name, NULL);
  if (resolved)
    return resolved;
  g_autofree char *folder = g_path_get_dirname(name);
  g_autofree char *base = g_path_get_basename(name);
  g_autofree char *real_folder = realpath(folder, NULL);
  return real_folder ? g_canonicalize_filename(base, real_folder)
                     : g_canonicalize_filename(name, NULL);
}

typedef struct {
  GHashTable *read, *written;
} Claims;

static void claim_input(const Claims *claims, const char *name) {
  if (name && !tally_is_standard_stream(name))
    g_hash_table_add(claims->read, identity_of(name));
}

static gboolean claim_output(const Claims *claims, const char *name, GError **error) {
  if (!name || g_str_equal(name, "/dev/null"))
    return TRUE;
  char *identity = tally_is_standard_stream(name) ? g_strdup("-") : identity_of(name);
  const gboolean is_input = g_hash_table_contains(claims->read, identity);
  if (!g_hash_table_add(claims->written, identity))
    return tally_fail(error, TALLY_ERROR_OPTION,
                      _("Two results would be written to “%s”. In a batch, put {stem}, and if need "
                        "be {dir} or {ext}, in the name"),
                      name);
  return !is_input ||
         tally_fail(error, TALLY_ERROR_OPTION, _("The output “%s” would overwrite an input"), name);
}

gboolean tally_check_names(const TallyCommand *command, GError **error) {
  g_autoptr(GHashTable) read = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GHashTable) written = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  const Claims claims = {read, written};
  for (guint i = 0; i < command->inputs->len; i++) {
    claim_input(&claims, command->inputs->pdata[i]);
    for (const TallyParam *const *param = tally_options_params(command->options); *param; param++) {
      g_autofree char *name =
          (*param)->type == TALLY_PARAM_MAP
              ? tally_expand_name(command, tally_options_text(command->options, *param),
                                  command->inputs->pdata[i])
              : NULL;
      claim_input(&claims, name);
    }
  }
  for (guint i = 0; i < command->inputs->len; i++) {
    g_autoptr(GPtrArray) names = outputs_of(command, command->inputs->pdata[i]);
    for (guint k = 0; k < names->len; k++)
      if (!claim_output(&claims, names->pdata[k], error))
        return FALSE;
  }
  return claim_output(&claims, command->report, error);
}
