/* The `warp` stage on a GPU. */
#pragma once

#include "cuda/queue.h"

void tally_launch_warp(TallyQueue *queue, const void *context, const TallyTile *tile);
