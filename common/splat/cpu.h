/* The `splat` stage on CPU threads, by each method. */
#pragma once

#include "common/engine/stage.h"

void tally_splat_by_scattering(const void *context, const TallyTile *tile, TallyTeam *team);
void tally_splat_by_gathering(const void *context, const TallyTile *tile, TallyTeam *team);
void tally_splat_in_two_passes(const void *context, const TallyTile *tile, TallyTeam *team);
