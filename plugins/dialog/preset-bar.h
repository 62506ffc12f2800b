/* A row that applies, saves and deletes presets. */
#pragma once

#include "plugins/dialog/form.h"

/* It lives as long as its widget. */
GtkWidget *tally_preset_bar_new(TallyOptions *options, TallyForm *form);

/* Shows the preset that the options amount to, or none. */
void tally_preset_bar_update(GtkWidget *widget);
