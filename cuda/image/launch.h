/* Copies on a GPU. */
#pragma once

#include "cuda/queue.h"

extern const unsigned char tally_image_module[];

/* Between any two layouts in device memory. */
void tally_launch_copy(TallyQueue *queue, const TallyCopy *copy);
