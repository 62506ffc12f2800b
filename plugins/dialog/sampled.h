/* A picture at another resolution, for previews that are not at 100%. */
#pragma once

#include "common/image/image.h"

/* The mean light of each cell of a grid of this size over `rect`, row by row. */
void tally_sample_pixels(TallySource *source, TallyRect rect, int width, int height, void *pixels);

/* A copy in memory that is `factor` times smaller. */
TallySource *tally_sampled_source_new(TallySource *source, int factor);

/* A copy of `small`, which was made of `source`. Lights that averaging has dimmed to below the
 * threshold are back where they lie on a cell's centre, so that on the whole as much light passes
 * the threshold as at full size. */
TallySource *tally_relit_source_new(TallySource *small, TallySource *source, double threshold);

/* The pixels of `small` that cover a part of `whole`. */
TallyRect tally_shrunk_rect(TallyRect rect, const TallyImageInfo *whole,
                            const TallyImageInfo *small);
