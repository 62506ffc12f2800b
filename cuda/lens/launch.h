/* The lens's stages on a GPU. */
#pragma once

#include "cuda/queue.h"

void tally_launch_lens(TallyQueue *queue, const void *context, const TallyTile *tile);
void tally_launch_sharpness(TallyQueue *queue, const void *context, const TallyTile *tile);
void tally_launch_footing(TallyQueue *queue, const void *plan, const TallyTile *tile);
void tally_launch_noise(TallyQueue *queue, const void *plan, const TallyTile *tile);
