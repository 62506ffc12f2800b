#include "common/base/installed.h"

#include "common/base/i18n.h"
#include "common/base/system.h"

char *tally_beside_library(const char *name, const char *otherwise) {
  g_autofree char *folder = tally_library_folder();
  g_autofree char *beside = folder ? g_build_filename(folder, name, NULL) : NULL;
  return beside && g_file_test(beside, G_FILE_TEST_EXISTS) ? g_steal_pointer(&beside)
                                                           : g_strdup(otherwise);
}

static void *bind_translations(void *unused G_GNUC_UNUSED) {
  char *folder = tally_beside_library("tally-locale", LOCALEDIR);
  bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
  tally_bind_text_domain(GETTEXT_PACKAGE, folder);
  return folder;
}

const char *tally_bind_translations(void) {
  static GOnce once = G_ONCE_INIT;
  return g_once(&once, bind_translations, NULL);
}
