/* Pictures read by libvips, upright and in RGB or grey. */
#pragma once

#include "driver/files/input.h"
#include "driver/files/libraries.h"

/* It counts the input's pages too. */
TallySource *tally_picture_open(TallyInput *input, int page, GError **error);

/* Whether a source came from tally_picture_open() and was turned upright. */
gboolean tally_picture_was_turned(const TallySource *source);

/* The image of a source from tally_picture_open(), made RGB or given alpha if asked. */
VipsImage *tally_picture_with(TallySource *picture, gboolean colour, gboolean alpha);

/* Pixels given as bands of bytes, with the type and metadata of a source from tally_picture_open().
 */
VipsImage *tally_picture_like(TallySource *picture, const TallyImageInfo *info, VipsImage *bytes);

double tally_white_of(VipsImage *image);

/* A colour from 0 to 1 as one pixel of this image. */
void tally_colour_samples(VipsImage *image, const double rgba[4], double samples[4]);
