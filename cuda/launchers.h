/* The GPU side of every stage that has one. */
#pragma once

#include "cuda/queue.h"

extern const TallyLauncher tally_texture_launcher, tally_pairs_launcher, tally_hough_launcher,
    tally_scatter_launcher, tally_warp_launcher;

/* Ends with NULL. */
extern const TallyLauncher *const tally_launchers[];
