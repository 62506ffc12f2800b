/* What an ICC profile says about the light of a picture's samples. */
#pragma once

#include "common/image/image.h"

/* Sets `linear` and `tone` from a grey or RGB profile that suits the picture's bands; any other
 * changes nothing. A curve within 0.001 of sRGB's or of a straight line counts as that. Tones last
 * as long as the process, and any thread may call this. */
void tally_set_tone(TallyImageInfo *info, const void *icc, size_t size);
