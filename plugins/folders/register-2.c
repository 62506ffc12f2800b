/* Registers the folder procedures with GIMP 2.10. */
#include "common/base/i18n.h"
#include "common/base/installed.h"
#include "plugins/folders/services.h"
#include "plugins/gimp/call.h"

static void install(const TallyService *service) {
  GimpParamDef arguments[1 + TALLY_MOST_ARGUMENTS] = {
      {GIMP_PDB_INT32, "run-mode", "The run mode { RUN-NONINTERACTIVE (1) }"}};
  for (int i = 0; i < service->count; i++)
    arguments[1 + i] = (GimpParamDef){GIMP_PDB_STRING, (char *)service->arguments[i],
                                      (char *)service->arguments[i]};
  gimp_install_procedure(service->name, service->help, service->help, TALLY_AUTHORS, TALLY_AUTHORS,
                         TALLY_YEAR, NULL, NULL, GIMP_PLUGIN, 1 + service->count, 0, arguments,
                         NULL);
}

static void query(void) {
  gimp_plugin_domain_register(GETTEXT_PACKAGE, tally_bind_translations());
  install(&tally_filter_folder);
  install(&tally_measure_folder);
}

static void run(const char *name, int count, const GimpParam *arguments, int *result_count,
                GimpParam **results) {
  static GimpParam values[2];
  const TallyService *service =
      g_str_equal(name, tally_filter_folder.name) ? &tally_filter_folder : &tally_measure_folder;
  const char *texts[TALLY_MOST_ARGUMENTS];
  g_autoptr(GError) error = NULL;
  for (int i = 0; i < service->count; i++)
    texts[i] =
        1 + i < count && arguments[1 + i].data.d_string ? arguments[1 + i].data.d_string : "";
  gimp_plugin_enable_precision();
  gimp_plugin_set_pdb_error_handler(GIMP_PDB_ERROR_HANDLER_PLUGIN);
  service->run(texts, &error);
  values[0] = (GimpParam){GIMP_PDB_STATUS, {.d_status = tally_pdb_status_of(error)}};
  values[1] = (GimpParam){GIMP_PDB_STRING, {.d_string = error ? g_strdup(error->message) : NULL}};
  *result_count = error ? 2 : 1;
  *results = values;
}

int main(int argc, char **argv) {
  static const GimpPlugInInfo callbacks = {NULL, NULL, query, run};
  tally_bind_translations();
  return gimp_main(&callbacks, argc, argv);
}
