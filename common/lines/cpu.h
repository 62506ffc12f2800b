/* The `hough` stage on CPU threads, which share out its angles. */
#pragma once

#include "common/engine/stage.h"

/* The plan is a TallyHoughRun. */
void tally_hough_tuned(const void *plan, const TallyTile *tile, TallyTeam *team);
