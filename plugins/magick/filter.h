/* Runs a filter on one image, or on one stack. */
#pragma once

#include "plugins/magick/request.h"

/* The images that take the place of `source`, or NULL on failure. For a stack, that is the first
 * slice, and the rest follow it in its list. A map with several images gives the one at `frame`. */
Image *tally_magick_filter(TallyContext *context, const TallyMagickRequest *request,
                           const Image *source, size_t frame, ExceptionInfo *exception);
