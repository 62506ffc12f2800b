/* Registers the folder procedures with GIMP 3. */
#include "common/base/i18n.h"
#include "plugins/folders/dialog.h"
#include "plugins/gimp/call.h"
#include "plugins/gimp/menu.h"

static GStrv read_arguments(const TallyService *service, GimpProcedureConfig *config) {
  GStrv texts = g_new0(char *, TALLY_MOST_ARGUMENTS + 1);
  for (int i = 0; service->arguments[i]; i++) {
    g_object_get(config, service->arguments[i]->name, &texts[i], NULL);
    if (!texts[i])
      texts[i] = g_strdup("");
  }
  return texts;
}

static GimpValueArray *run(GimpProcedure *procedure, GimpProcedureConfig *config, void *data) {
  const TallyService *service = data;
  g_auto(GStrv) texts = read_arguments(service, config);
  GError *error = NULL;
  GimpRunMode mode;
  g_object_get(config, "run-mode", &mode, NULL);
  gimp_plug_in_set_pdb_error_handler(gimp_get_plug_in(), GIMP_PDB_ERROR_HANDLER_PLUGIN);
  if (mode != GIMP_RUN_INTERACTIVE || tally_ask_arguments(service, texts, &error))
    service->run((const char *const *)texts, &error);
  /* GIMP keeps these as the last values. */
  for (int i = 0; service->arguments[i]; i++)
    g_object_set(config, service->arguments[i]->name, texts[i], NULL);
  return gimp_procedure_new_return_values(procedure, tally_pdb_status_of(error), error);
}

static GimpProcedure *create_procedure(GimpPlugIn *owner, const char *name) {
  const TallyService *service = tally_service_named(name);
  GimpProcedure *procedure =
      gimp_procedure_new(owner, name, GIMP_PDB_PROC_TYPE_PLUGIN, run, (void *)service, NULL);
  gimp_procedure_set_documentation(procedure, _(service->help), _(service->help), name);
  gimp_procedure_set_attribution(procedure, TALLY_AUTHORS, TALLY_AUTHORS, TALLY_YEAR);
  gimp_procedure_add_enum_argument(procedure, "run-mode", "run-mode", "run-mode",
                                   GIMP_TYPE_RUN_MODE, GIMP_RUN_NONINTERACTIVE, G_PARAM_READWRITE);
  for (const TallyArgument *const *argument = service->arguments; *argument; argument++)
    gimp_procedure_add_string_argument(procedure, (*argument)->name, _((*argument)->label),
                                       _((*argument)->help), "", G_PARAM_READWRITE);
  gimp_procedure_set_sensitivity_mask(procedure, GIMP_PROCEDURE_SENSITIVE_ALWAYS);
  tally_add_to_menu(procedure, TALLY_MENU_FOLDERS, service->menu_label);
  return procedure;
}

static GList *query_procedures(GimpPlugIn *owner G_GNUC_UNUSED) {
  GList *names = NULL;
  for (const TallyService *const *service = tally_services; *service; service++)
    names = g_list_append(names, g_strdup((*service)->name));
  return names;
}

int main(int argc, char **argv) {
  return tally_gimp3_main(&(TallyProcedures){query_procedures, create_procedure}, argc, argv);
}
