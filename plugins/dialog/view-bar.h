/* The controls under the preview, which change how it is shown and never the options. */
#pragma once

#include "plugins/dialog/view.h"

typedef struct TallyViewBar TallyViewBar;

/* Packs itself into the box, and is freed with it. `changed` is told whether the view now needs
 * other pixels than have been computed. */
TallyViewBar *tally_view_bar_new(GtkWidget *box, TallyView *view,
                                 void (*changed)(void *context, gboolean stale), void *context);

#define TALLY_FLATTEN_LABEL N_("Show the res_ult")

/* The switch from sheets' outlines to what they will become. */
void tally_view_bar_offer_flattening(const TallyViewBar *bar, gboolean offered);

/* After the view's zoom or size has changed. */
void tally_view_bar_show_zoom(const TallyViewBar *bar);

/* Keeps the chosen band if it is still there. */
void tally_view_bar_offer_bands(TallyViewBar *bar, char **names);
