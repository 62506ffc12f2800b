/* The `depth` filter: makes a map that follows a photograph's edges. */
#pragma once

#include "common/options/filter.h"

extern const TallyFilter tally_depth_filter;
