/* The `select-texture` filter: a mask of all that has the texture of a sample. */
#pragma once

#include "common/options/filter.h"

extern const TallyFilter tally_select_texture_filter;
