/* Puts procedures into Filters ▸ Tally. */
#pragma once

#include "plugins/gimp/gimp.h"
#include "plugins/gimp/plug-in.h"

#if GIMP_MAJOR_VERSION >= 3
/* The label is translatable. */
void tally_add_to_menu(GimpProcedure *procedure, TallySubmenu submenu, const char *label);
#else
void tally_add_to_menu(const char *procedure, TallySubmenu submenu);
#endif
