/* The filters that Tally has. Everything else finds them here. */
#pragma once

#include "common/options/filter.h"

extern const TallyFilter tally_texture_filter, tally_cooccurrence_filter, tally_lines_filter,
    tally_straighten_filter, tally_splat_filter, tally_lens_blur_filter, tally_warp_filter;

/* Ends with NULL. */
extern const TallyFilter *const tally_filters[];

const TallyFilter *tally_filter_find(const char *name, GError **error);
