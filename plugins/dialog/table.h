/* The measurements under a preview, and the button that saves them. */
#pragma once

#include "plugins/dialog/gtk.h"

/* `name` stands for the file in the CSV. */
GtkWidget *tally_table_new(const char *name);

/* Of TallyRecord, or NULL for none. */
void tally_table_show(GtkWidget *widget, GPtrArray *records);
