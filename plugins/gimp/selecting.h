/* For a filter whose result is a mask: where it starts from, and where that goes. */
#pragma once

#include "plugins/gimp/call.h"

gboolean tally_makes_mask(const TallyPlugIn *plug_in);

/* If the options name no sample, any selection becomes it. */
void tally_start_from_selection(const TallyCall *call);

/* Makes the selection, a channel or a layer mask of it, in one undo step. */
gboolean tally_place_mask(TallyCall *call, const TallyRaster *mask, GError **error);
