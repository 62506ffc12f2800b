/* The `warp` stage on CPU threads. */
#pragma once

#include "common/engine/stage.h"

void tally_warp_tuned(const void *plan, const TallyTile *tile, TallyTeam *team);
