/* The list from which a form lets one option be chosen. */
#pragma once

#include "plugins/dialog/gtk.h"
#include "plugins/gimp/call.h"

typedef struct {
  GtkWidget *combo;
  GPtrArray *values; /* as the option spells them */
} TallyMenu;

gboolean tally_param_has_menu(const TallyParam *param);

/* With what the option can be in this call. */
TallyMenu *tally_menu_new(const TallyParam *param, const TallyCall *call);
/* Leaves the combo to its container. */
void tally_menu_free(TallyMenu *menu);

gboolean tally_menu_offers(const TallyMenu *menu, const char *value);

/* A value that is not on offer, such as a script or a preset can give, joins the list. */
void tally_menu_show(TallyMenu *menu, const char *value);

/* Or NULL. */
const char *tally_menu_chosen(const TallyMenu *menu);

/* Adds each GPU to the devices, if there are several. Asking for them starts CUDA. */
void tally_menu_add_gpus(TallyMenu *menu);
