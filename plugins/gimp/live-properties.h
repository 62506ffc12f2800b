/* Options and maps as a live filter's properties, which docs/reference/live-filters.md defines. */
#pragma once

#include "plugins/gimp/call.h"

/* Fails, naming the option, if the live filter has no form for one. */
gboolean tally_set_live_options(GObject *properties, const TallyOptions *options, GError **error);

/* Fails, naming the map, if one cannot be stored. */
gboolean tally_set_live_maps(GObject *properties, const TallyCall *call, const TallyJob *job,
                             GError **error);
