/* The `hough` stage by its definition: a pixel at a time, and one step after another. */
#pragma once

#include "common/engine/stage.h"

/* The plan is a TallyHoughRun. */
void tally_hough_reference(const void *plan, const TallyTile *tile);
