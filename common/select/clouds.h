/* Sets of patches as clouds in the space of their features, and how far other patches lie from
 * those. Sums are in a fixed order. */
#pragma once

#include "common/select/features.h"

/* Divides the patches that have a label into at most `most` clouds, and returns how many. */
int tally_fit_clouds(const TallyPatchFeatures *features, const uint8_t *labels, int label,
                     float colour_weight, int most, TallyCloud *clouds);

/* Lowers each patch's cost to that of its likeliest cloud, in bits. */
void tally_lower_costs(const TallyPatchFeatures *features, const TallyCloud *clouds, int count,
                       float *costs, TallyTeam *team);
