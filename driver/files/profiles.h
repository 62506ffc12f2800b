/* The ICC profiles of libvips images. Those that change an image need one that is not shared. */
#pragma once

#include "common/image/image.h"
#include "driver/files/libraries.h"

/* x and y of white, red, green and blue. */
typedef struct {
  double xy[8];
} TallyPrimaries;

/* The numbers by which HEIF, AVIF and PNG name a colour space (ITU-T H.273). */
typedef struct {
  int primaries, transfer;
} TallyColourCodes;

/* Gives the image the profile that these describe, unless it is sRGB. `primaries` may be NULL, and
 * `gamma` 0 for sRGB's curve. */
void tally_profile_from_gamma(VipsImage *image, double gamma, const TallyPrimaries *primaries);
/* FALSE for a space that no profile can stand for, such as PQ. */
gboolean tally_profile_from_codes(VipsImage *image, TallyColourCodes codes);

/* Removes a profile that is damaged, or for other samples than these grey or RGB ones. */
void tally_drop_unsuitable_profile(VipsImage *image);

/* For linear samples that have been encoded: the original's primaries, with sRGB's curve. */
void tally_encode_profile(VipsImage *original, VipsImage *image);
/* For grey that has been made RGB: the same curve in each channel. */
void tally_widen_grey_profile(VipsImage *image);

/* Whether the samples would look the same with no profile. */
gboolean tally_looks_like_srgb(VipsImage *image);

/* Says how the image's samples stand for light. */
void tally_describe_light(VipsImage *image, TallyImageInfo *info);

/* Converts unsigned or float colours with no alpha to sRGB: encoded in 8 or 16 bits, or as linear
 * floats. It fails as libvips does. */
gboolean tally_convert_to_srgb(VipsImage **image, VipsBandFormat format);
