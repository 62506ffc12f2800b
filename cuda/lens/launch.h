/* The `lens` stage on a GPU. */
#pragma once

#include "cuda/queue.h"

void tally_launch_lens(TallyQueue *queue, const void *context, const TallyTile *tile);
