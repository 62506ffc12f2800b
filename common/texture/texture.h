/* The filters that count co-occurring levels: in windows, and over whole pictures. */
#pragma once

#include "common/options/filter.h"

extern const TallyFilter tally_texture_filter, tally_cooccurrence_filter;
