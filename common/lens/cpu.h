/* The `lens` and `sharpness` stages on CPU threads. */
#pragma once

#include "common/engine/stage.h"

void tally_lens_by_convolving(const void *context, const TallyTile *tile, TallyTeam *team);
void tally_lens_by_scattering(const void *context, const TallyTile *tile, TallyTeam *team);
void tally_sharpness_tuned(const void *context, const TallyTile *tile, TallyTeam *team);
