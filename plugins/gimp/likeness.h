/* Makes a result blend as the layer that it came from does. */
#pragma once

#include "plugins/gimp/gimp.h"

/* A copy of the layer's mask that can be added to `other`, which has the layer's size, or to a
 * group of that size. TALLY_NONE if the layer has no mask. */
TallyItem tally_mask_copy_for(TallyItem layer, TallyItem other);

/* Adds that copy, switched on or off as the original is. */
void tally_add_mask_like(TallyItem result, TallyItem copy, TallyItem layer);

/* Gives the result the layer's mode, and the spaces in which that works. */
void tally_take_mode(TallyItem result, TallyItem layer);
