/* Attaches a plug-in's live filter to its layer, for output=filter. */
#pragma once

#include "plugins/gimp/call.h"

/* Whether this GIMP and this plug-in can have a live filter at all. */
gboolean tally_offers_live_filter(const TallyPlugIn *plug_in);

/* Whether the layer, the selection and the options allow it. It is quick, and reads no map. */
gboolean tally_live_filter_applies(const TallyCall *call, GError **why_not);

/* Stores the job's maps in the filter, and sets the call's result. It is one undo step, and if it
 * fails, nothing has changed. */
gboolean tally_attach_live_filter(TallyCall *call, const TallyJob *job, GError **why_not);
