/* Registers the folder procedures with GIMP 2.10. */
#include "common/base/i18n.h"
#include "common/base/installed.h"
#include "plugins/folders/dialog.h"
#include "plugins/gimp/call.h"
#include "plugins/gimp/menu.h"

static void install(const TallyService *service) {
  GimpParamDef arguments[1 + TALLY_MOST_ARGUMENTS] = {
      {GIMP_PDB_INT32, "run-mode", "The run mode { RUN-INTERACTIVE (0), RUN-NONINTERACTIVE (1) }"}};
  int count = 1;
  for (const TallyArgument *const *argument = service->arguments; *argument; argument++)
    arguments[count++] =
        (GimpParamDef){GIMP_PDB_STRING, (char *)(*argument)->name, (char *)(*argument)->help};
  gimp_install_procedure(service->name, service->help, service->help, TALLY_AUTHORS, TALLY_AUTHORS,
                         TALLY_YEAR, service->menu_label, NULL, GIMP_PLUGIN, count, 0, arguments,
                         NULL);
  tally_add_to_menu(service->name, TALLY_MENU_FOLDERS);
}

static void query(void) {
  gimp_plugin_domain_register(GETTEXT_PACKAGE, tally_bind_translations());
  for (const TallyService *const *service = tally_services; *service; service++)
    install(*service);
}

static char *last_value_key(const TallyService *service, int index) {
  return g_strjoin("-", service->name, service->arguments[index]->name, NULL);
}

static GStrv read_arguments(const TallyService *service, int count, const GimpParam *arguments) {
  GStrv texts = g_new0(char *, TALLY_MOST_ARGUMENTS + 1);
  for (int i = 0; service->arguments[i]; i++) {
    g_autofree char *key = last_value_key(service, i);
    const char *given = 1 + i < count ? arguments[1 + i].data.d_string : NULL;
    texts[i] = arguments[0].data.d_int32 == GIMP_RUN_NONINTERACTIVE ? g_strdup(given ? given : "")
                                                                    : tally_recall_text(key);
  }
  return texts;
}

static gboolean ask_and_remember(const TallyService *service, GStrv texts, GError **error) {
  if (!tally_ask_arguments(service, texts, error))
    return FALSE;
  for (int i = 0; service->arguments[i]; i++) {
    g_autofree char *key = last_value_key(service, i);
    tally_remember_text(key, texts[i]);
  }
  return TRUE;
}

static void run(const char *name, int count, const GimpParam *arguments, int *result_count,
                GimpParam **results) {
  static GimpParam values[2];
  const TallyService *service = tally_service_named(name);
  g_auto(GStrv) texts = read_arguments(service, count, arguments);
  g_autoptr(GError) error = NULL;
  gimp_plugin_enable_precision();
  gimp_plugin_set_pdb_error_handler(GIMP_PDB_ERROR_HANDLER_PLUGIN);
  if (arguments[0].data.d_int32 != GIMP_RUN_INTERACTIVE || ask_and_remember(service, texts, &error))
    service->run((const char *const *)texts, &error);
  values[0] = (GimpParam){GIMP_PDB_STATUS, {.d_status = tally_pdb_status_of(error)}};
  values[1] = (GimpParam){GIMP_PDB_STRING, {.d_string = error ? g_strdup(error->message) : NULL}};
  *result_count = error && values[0].data.d_status != GIMP_PDB_CANCEL ? 2 : 1;
  *results = values;
}

int main(int argc, char **argv) {
  static const GimpPlugInInfo callbacks = {NULL, NULL, query, run};
  tally_bind_translations();
  return gimp_main(&callbacks, argc, argv);
}
