/* New images that are shown as the image that they came from is. */
#pragma once

#include "plugins/gimp/gimp.h"

/* Empty, with the other's precision, resolution and unit. */
TallyImage tally_image_new_like(TallyImage other, int width, int height, GimpImageBaseType type);

/* Gives an empty image the other's profile and metadata, for pixels that mean the same. */
void tally_image_inherit(TallyImage image, TallyImage other);
