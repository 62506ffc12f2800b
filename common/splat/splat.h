/* The `splat` filter: stamps a shape at every pixel. */
#pragma once

#include "common/options/filter.h"

extern const TallyFilter tally_splat_filter;
