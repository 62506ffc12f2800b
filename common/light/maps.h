/* Maps as this family's stages take them. */
#pragma once

#include "common/engine/job.h"
#include "common/image/light.h"

/* Sets `map` to a float source of the image's size, or to NULL if the option is not set. With 1
 * band it is the stored grey value, with 2 the first two bands, and with 4 RGBA from 0 to 1. */
gboolean tally_open_map(const TallyJob *job, const TallyParam *param, int bands, TallySource **map,
                        GError **error);

/* The same for any source that already has the image's size. It is borrowed. */
TallySource *tally_float_map_new(const TallyJob *job, TallySource *source, int bands);

/* How to decode what an RGBA map gives. Any tone but sRGB's is applied as it is read. */
TallyCoding tally_light_map_coding(const TallyJob *job, const TallyImageInfo *stored);

/* For a map that is read as RGBA. The message names its option. */
gboolean tally_check_map_holds_light(const TallyParam *param, const TallyImageInfo *info,
                                     GError **error);

/* For a map that runs from black to white: an integer type's range, or 0 to 1. */
TallyMapScale tally_scale_of(const TallySource *stored);

/* Reads depth-range, invert-depth, focus and focus-at. */
gboolean tally_read_depth(TallyJob *job, TallySource *depth, const TallyParam *focus_param,
                          TallyMapScale *scale, float *focus, GError **error);
