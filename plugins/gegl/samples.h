/* Memory that grows with the picture. */
#pragma once

#include "include/tally.h"

#include <glib.h>

/* Gives a packed array its samples, all zero. */
gboolean tally_allocate_samples(TallyArray *array, GError **error);
