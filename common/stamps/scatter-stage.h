/* The `scatter` stage. Its plan is a TallyScatterPlan. */
#pragma once

#include "common/light/pictures.h"
#include "common/stamps/table.h"

/* Opens the output and fills it. Each map may be NULL. */
gboolean tally_run_scatter(TallyJob *job, const TallyScatterPlan *plan, TallySource *const maps[3],
                           GError **error);

void tally_scatter_reference(const void *context, const TallyTile *tile);
