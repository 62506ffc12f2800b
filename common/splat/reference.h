/* The `splat` stage by its definition. */
#pragma once

#include "common/engine/stage.h"

void tally_splat_reference(const void *context, const TallyTile *tile);
