/* From the marked patches to all of them. */
#pragma once

#include "common/select/features.h"

/* Each patch's colour, with how surely it has the wanted texture as its value. `marks` has a
 * TallyMark for each. */
TallyDepthCell *tally_classify_patches(const TallyJob *job, const TallyPatchFeatures *features,
                                       const uint8_t *marks, GError **error);
