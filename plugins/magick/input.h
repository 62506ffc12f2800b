/* Copies ImageMagick's images into the library's arrays. */
#pragma once

#include "colour/curves.h"
#include "plugins/magick/core.h"

typedef enum {
  TALLY_MAGICK_TO_REPAINT, /* every bit is kept, even beyond the image's depth */
  TALLY_MAGICK_TO_MEASURE, /* at the image's depth, which gives options such as range their units */
  TALLY_MAGICK_AS_MAP      /* likewise, and as one band if all its pixels are grey */
} TallyMagickUse;

typedef struct {
  TallyArray array;
  TallyProfileCurves *curves; /* behind its table */
} TallyMagickInput;

/* Reads one picture if `slices` is 0, and else that many images of the list. Clear the input
 * whether or not this succeeds. */
gboolean tally_magick_input_read(TallyMagickInput *input, const Image *image, size_t slices,
                                 TallyMagickUse use, ExceptionInfo *exception);
void tally_magick_input_clear(TallyMagickInput *input);
