/* The `resample` stage on CPU threads. */
#pragma once

#include "common/engine/stage.h"

void tally_resample_tuned(const void *plan, const TallyTile *tile, TallyTeam *team);
