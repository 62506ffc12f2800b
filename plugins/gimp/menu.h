/* Puts procedures into Filters ▸ Tally, and those that select into Select too. */
#pragma once

#include "plugins/gimp/gimp.h"
#include "plugins/gimp/plug-in.h"

#if GIMP_MAJOR_VERSION >= 3
/* The label is translatable. */
void tally_add_to_menu(GimpProcedure *procedure, TallySubmenu submenu, const char *label);
void tally_add_to_select_menu(GimpProcedure *procedure);
#else
void tally_add_to_menu(const char *procedure, TallySubmenu submenu);
void tally_add_to_select_menu(const char *procedure);
#endif
