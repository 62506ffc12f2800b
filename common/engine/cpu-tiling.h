/* Larger tiles for the CPU, where they need no copying. Its threads wait for each other at the end
 * of every tile, and share out a large one in larger blocks, which repeat less halo. */
#pragma once

#include "common/engine/tiling.h"

/* The planned tiling, unless whole rows can be read and written in place. */
TallyTiling tally_tiling_for_cpu(const TallyTiling *planned, size_t budget);
