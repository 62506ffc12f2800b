/* Each pixel's share of a whole light, on the CPU. */
#pragma once

#include "common/engine/stage.h"
#include "common/light/light-size.h"

/* For lights up to `width` pixels across, or any for 0, that are brighter than `threshold`. */
TallyLightSize tally_light_size(double width, double threshold);

/* The scratch that each pixel of a tile needs, on either device. */
size_t tally_light_count_bytes(TallyLightSize size);

/* These take work that has no buffers, and give NULL if any size is a light. */

/* By the definition. The caller frees it. */
uint8_t *tally_light_shares_reference(TallyLightCount work);

/* `scratch` holds the result, unless the team has stopped. */
const uint8_t *tally_find_light_shares(TallyLightCount work, void *scratch, TallyTeam *team);
