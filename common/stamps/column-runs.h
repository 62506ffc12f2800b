/* Groups a stamp's taps for a GPU to convolve with. */
#pragma once

#include "common/stamps/table.h"

/* For a finished table, if most pixels are sources, and all of the first stamp's shape. It lists no
 * runs if that stamp is too large. */
gboolean tally_ready_taps_for_convolving(TallyStampTable *table, GError **error);
