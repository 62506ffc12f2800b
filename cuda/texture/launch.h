/* What this family's launchers share. */
#pragma once

#include "common/texture/window-plan.h"
#include "cuda/queue.h"
#include "cuda/texture/arguments.h"

extern const unsigned char tally_texture_module[];

/* For a kernel that uses for_plane_pixels(). */
TallyGrid tally_plane_grid(TallyRect plane);

/* Enough blocks of TALLY_COUNT_THREADS to fill the GPU, or as few as have `items` to count. */
int tally_count_blocks(const TallyQueue *queue, size_t items);

/* Makes the levels of `rect` in scratch memory. */
TallyLevelPlane tally_launch_quantize(TallyQueue *queue, const TallyQuantizer *quantizer,
                                      const TallyTile *tile, TallyRect rect);

/* The first and last steps of `texture`: levels and room for the sums, and sums to features. */
TallyWindowGrid tally_launch_window_grid(TallyQueue *queue, const TallyWindowPlan *plan,
                                         const TallyTile *tile);
void tally_launch_features(TallyQueue *queue, const TallyWindowPlan *plan,
                           const TallyWindowGrid *windows, const TallyTile *tile);
