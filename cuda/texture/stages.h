/* This subject's launchers. */
#pragma once

#include "cuda/queue.h"

void tally_launch_windows(TallyQueue *queue, const void *context, const TallyTile *tile);
void tally_launch_centres(TallyQueue *queue, const void *context, const TallyTile *tile);
void tally_launch_pairs(TallyQueue *queue, const void *context, const TallyTile *tile);
void tally_launch_digits(TallyQueue *queue, const void *context, const TallyTile *tile);
void tally_launch_census(TallyQueue *queue, const void *context, const TallyTile *tile);
const void *tally_launch_regions(TallyQueue *queue, const TallySource *source, TallyRect rect);
