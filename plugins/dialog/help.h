/* A window that explains a dialog's controls, and leads to the installed guide. */
#pragma once

#include "plugins/dialog/gtk.h"
#include "plugins/gimp/plug-in.h"

/* `params` holds the form's TallyParam in their order. The window hides when it is closed, and is
 * destroyed with its parent. */
GtkWidget *tally_help_new(GtkWidget *parent, const TallyPlugIn *plug_in, const GPtrArray *params);
