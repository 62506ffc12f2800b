/* The measurements under a preview, and the button that saves them. */
#pragma once

#include "plugins/dialog/gtk.h"

/* `name` stands for the file in the CSV. `in_words` leaves room for two lines and no table. */
GtkWidget *tally_table_new(const char *name, gboolean in_words);

/* Of TallyRecord, or NULL for none. `words`, if not NULL, show in their place. */
void tally_table_show(GtkWidget *widget, GPtrArray *records, const char *words);
