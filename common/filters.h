/* The filters that Tally has. Everything else finds them here. */
#pragma once

#include "common/options/filter.h"

/* Ends with NULL. */
extern const TallyFilter *const tally_filters[];

const TallyFilter *tally_filter_find(const char *name, GError **error);
