#include "common/base/installed.h"

#include "common/base/i18n.h"

char *tally_beside_program(const char *name, const char *otherwise) {
  g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname(program ? program : ".");
  g_autofree char *beside = g_build_filename(folder, name, NULL);
  return g_file_test(beside, G_FILE_TEST_EXISTS) ? g_steal_pointer(&beside) : g_strdup(otherwise);
}

const char *tally_bind_translations(void) {
  g_autofree char *folder = tally_beside_program("tally-locale", LOCALEDIR);
  bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
  return bindtextdomain(GETTEXT_PACKAGE, folder);
}
