/* The `lens` and `sharpness` stages by their definitions. */
#pragma once

#include "common/engine/stage.h"

void tally_lens_reference(const void *context, const TallyTile *tile);
void tally_sharpness_reference(const void *context, const TallyTile *tile);
