/* A picture at a lower resolution, for previews that are zoomed out. */
#pragma once

#include "common/image/image.h"

/* The pixels nearest to the centres of a grid of this size over `rect`, row by row. */
void tally_sample_pixels(TallySource *source, TallyRect rect, int width, int height, void *pixels);

/* A copy in memory that is `factor` times smaller. It does not average, so that small lights stay
 * above a threshold. */
TallySource *tally_sampled_source_new(TallySource *source, int factor);
