/* Puts results into the image, or a new one, as a single undo step. */
#pragma once

#include "plugins/gimp/call.h"

/* Of the progress bar; moving results to GIMP takes the rest. */
#define TALLY_COMPUTING_SHARE 0.6

/* `selected` is the selection's bounds within the source, and `selection` may be NULL. Sets the
 * call's result. If it fails, nothing has changed. */
gboolean tally_place_results(TallyCall *call, const TallyResults *results, TallyRect selected,
                             TallySource *selection, GError **error);
