/* The `warp` filter: moves each pixel forward, by depth or by a flow. */
#pragma once

#include "common/options/filter.h"

extern const TallyFilter tally_warp_filter;
