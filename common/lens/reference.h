/* The `lens` stage by its definition. */
#pragma once

#include "common/engine/stage.h"

void tally_lens_reference(const void *context, const TallyTile *tile);
