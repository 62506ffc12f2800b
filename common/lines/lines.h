/* The filters that find lines, and that level a picture by them. */
#pragma once

#include "common/options/filter.h"

extern const TallyFilter tally_lines_filter;
