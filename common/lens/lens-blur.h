/* The `lens-blur` filter: each pixel spreads over the aperture's shape, by its distance from the
 * focus. */
#pragma once

#include "common/options/filter.h"

extern const TallyFilter tally_lens_blur_filter;
