#include "plugins/gimp/menu.h"

#include "common/base/i18n.h"

#define MENU "<Image>/Filters/Tally"
#define SELECT_MENU "<Image>/Select"

static const char *const submenu_labels[] = {[TALLY_MENU_TOP] = NULL,
                                             [TALLY_MENU_MEASURE] = N_("_Measure"),
                                             [TALLY_MENU_FOLDERS] = N_("_Folders")};

#if GIMP_MAJOR_VERSION >= 3

void tally_add_to_menu(GimpProcedure *procedure, TallySubmenu submenu, const char *label) {
  const char *branch = submenu_labels[submenu];
  g_autofree char *path = g_strjoin("/", MENU, branch ? _(branch) : NULL, NULL);
  gimp_procedure_set_menu_label(procedure, _(label));
  gimp_procedure_add_menu_path(procedure, path);
}

void tally_add_to_select_menu(GimpProcedure *procedure) {
  gimp_procedure_add_menu_path(procedure, SELECT_MENU);
}

#else

/* GIMP translates a registered branch itself, and knows it by its label without the mnemonic. */
void tally_add_to_menu(const char *procedure, TallySubmenu submenu) {
  const char *branch = submenu_labels[submenu];
  g_autofree char *name = branch ? gimp_strip_uline(branch) : NULL;
  g_autofree char *path = g_strjoin("/", MENU, name, NULL);
  if (branch)
    gimp_plugin_menu_branch_register(MENU, branch);
  gimp_plugin_menu_register(procedure, path);
}

void tally_add_to_select_menu(const char *procedure) {
  gimp_plugin_menu_register(procedure, SELECT_MENU);
}

#endif
