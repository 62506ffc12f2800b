#include "driver/cli/words.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/options/param.h"

static gboolean is_switch(const GOptionEntry *entry) {
  return entry->arg == G_OPTION_ARG_NONE || (entry->flags & G_OPTION_FLAG_NO_ARG);
}

/* For --NAME or --NAME=VALUE, or the one among letters such as -qo that takes a value; or NULL. */
static const GOptionEntry *find_entry(const GOptionEntry *entries, const char *word) {
  if (*word != '-')
    return NULL;
  const gboolean is_long = g_str_has_prefix(word, "--");
  g_autofree char *name = is_long ? g_strndup(word + 2, strcspn(word + 2, "=")) : NULL;
  for (const GOptionEntry *entry = entries; *entry->long_name; entry++)
    if (is_long ? g_str_equal(name, entry->long_name)
                : entry->short_name && !is_switch(entry) && strchr(word, entry->short_name))
      return entry;
  return NULL;
}

static gboolean respell_switch(char **word, const char *name, const char *value, GError **error) {
  const TallyParam param = {.name = name, .type = TALLY_PARAM_SWITCH};
  double on;
  g_autofree char *standard = tally_param_parse(&param, value, &on, error);
  if (!standard)
    return FALSE;
  g_autofree char *opposite = g_str_has_prefix(name, "no-") ? g_strdup(name + strlen("no-"))
                                                            : g_strconcat("no-", name, NULL);
  g_free(*word);
  *word = g_strconcat("--", on ? name : opposite, NULL);
  return TRUE;
}

/* Spaces can be a file's name, but no other value. */
static gboolean check_value(const GOptionEntry *entry, const char *value, GError **error) {
  const gboolean names_file = g_strcmp0(entry->arg_description, "FILE") == 0;
  return value[names_file ? 0 : strspn(value, " \t\r\n")] ||
         tally_fail(error, TALLY_ERROR_OPTION, _("%s: the value is empty"), entry->long_name);
}

gboolean tally_settle_words(char **words, const GOptionEntry *entries, GError **error) {
  gboolean only_files = FALSE;
  for (char **word = words + 1; *word; word++) {
    if (!**word)
      return tally_fail(error, TALLY_ERROR_OPTION, _("A file's name is empty"));
    only_files |= g_str_equal(*word, "--");
    const GOptionEntry *entry = only_files ? NULL : find_entry(entries, *word);
    if (!entry)
      continue;
    const char *equals = strchr(*word, '=');
    const char *value = equals ? equals + 1 : !is_switch(entry) && word[1] ? *++word : NULL;
    if (value && !(is_switch(entry) ? respell_switch(word, entry->long_name, value, error)
                                    : check_value(entry, value, error)))
      return FALSE;
  }
  return TRUE;
}
