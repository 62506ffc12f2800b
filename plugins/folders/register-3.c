/* Registers the folder procedures with GIMP 3. */
#include "common/base/i18n.h"
#include "plugins/folders/services.h"
#include "plugins/gimp/call.h"

static GimpValueArray *run(GimpProcedure *procedure, GimpProcedureConfig *config, void *data) {
  const TallyService *service = data;
  g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
  GError *error = NULL;
  for (int i = 0; i < service->count; i++) {
    char *text = NULL;
    g_object_get(config, service->arguments[i], &text, NULL);
    g_ptr_array_add(texts, text ? text : g_strdup(""));
  }
  gimp_plug_in_set_pdb_error_handler(gimp_get_plug_in(), GIMP_PDB_ERROR_HANDLER_PLUGIN);
  service->run((const char *const *)texts->pdata, &error);
  return gimp_procedure_new_return_values(procedure, tally_pdb_status_of(error), error);
}

static GimpProcedure *create_procedure(GimpPlugIn *owner, const char *name) {
  const TallyService *service =
      g_str_equal(name, tally_filter_folder.name) ? &tally_filter_folder : &tally_measure_folder;
  GimpProcedure *procedure =
      gimp_procedure_new(owner, name, GIMP_PDB_PROC_TYPE_PLUGIN, run, (void *)service, NULL);
  gimp_procedure_set_documentation(procedure, _(service->help), _(service->help), name);
  gimp_procedure_set_attribution(procedure, TALLY_AUTHORS, TALLY_AUTHORS, TALLY_YEAR);
  gimp_procedure_add_enum_argument(procedure, "run-mode", "run-mode", "run-mode",
                                   GIMP_TYPE_RUN_MODE, GIMP_RUN_NONINTERACTIVE, G_PARAM_READWRITE);
  for (int i = 0; i < service->count; i++)
    gimp_procedure_add_string_argument(procedure, service->arguments[i], service->arguments[i],
                                       service->arguments[i], "", G_PARAM_READWRITE);
  return procedure;
}

static GList *query_procedures(GimpPlugIn *owner G_GNUC_UNUSED) {
  return g_list_append(g_list_append(NULL, g_strdup(tally_filter_folder.name)),
                       g_strdup(tally_measure_folder.name));
}

int main(int argc, char **argv) {
  return tally_gimp3_main(&(TallyProcedures){query_procedures, create_procedure}, argc, argv);
}
