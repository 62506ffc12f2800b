/* Copies between any two layouts on the host. */
#pragma once

#include "common/image/layout.h"

/* Large ones use several threads, since one cannot copy as fast as a GPU's link delivers. */
void tally_copy_samples(const TallyCopy *copy);
