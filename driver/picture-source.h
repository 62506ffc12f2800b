/* Pictures read by libvips, upright and in RGB or grey. */
#pragma once

#include "driver/libraries.h"

/* `loader` is the libvips operation that reads the file. */
TallySource *tally_picture_open(const char *loader, const char *path, int page, int *pages,
                                GError **error);

/* The image of a source from tally_picture_open(), made RGB or given alpha if asked. */
VipsImage *tally_picture_with(TallySource *picture, gboolean colour, gboolean alpha);

/* Borrowed pixels, with the metadata of a source from tally_picture_open(). */
VipsImage *tally_picture_like(TallySource *picture, const TallyImageInfo *info, void *pixels);

double tally_white_of(VipsImage *image);

/* A colour from 0 to 1 as one pixel of this image. */
void tally_colour_samples(VipsImage *image, const double rgba[4], double samples[4]);
