/* A decoded page as the backend's source. */
#pragma once

#include "driver/files/decode.h"

/* It counts the input's pages too. */
TallySource *tally_picture_open(TallyInput *input, int page, GError **error);

/* Over bands of this type that have no colour meaning. */
TallySource *tally_bands_source_new(VipsImage *bands, TallySampleType type);

/* NULL unless the source came from tally_picture_open(). */
const TallyDecoded *tally_picture_decoded(const TallySource *source);

/* The decoded image, made RGB if asked. It fails as libvips does. */
VipsImage *tally_picture_with(const TallyDecoded *decoded, gboolean colour);

/* Pixels given as bands of bytes, with the decoded image's type, profile and resolution. */
VipsImage *tally_picture_like(const TallyDecoded *decoded, const TallyImageInfo *info,
                              VipsImage *bytes);

/* A colour from 0 to 1 as one pixel of this image. */
void tally_colour_samples(VipsImage *image, const double rgba[4], double samples[4]);
