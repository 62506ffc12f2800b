/* Makes ImageMagick's images of the library's outputs. */
#pragma once

#include "plugins/magick/request.h"

typedef struct {
  const TallyValue *about; /* as the plan describes it */
  TallyArray array;
} TallyMagickOutput;

/* Clear the output whether or not this succeeds. */
gboolean tally_magick_output_allocate(TallyMagickOutput *output, const TallyValue *about,
                                      const Image *source, ExceptionInfo *exception);
void tally_magick_output_clear(TallyMagickOutput *output);

/* One image, or one for each band of maps, with the metadata of `source`. NULL on failure. It may
 * change the output's samples. */
Image *tally_magick_output_images(const TallyMagickOutput *output,
                                  const TallyMagickRequest *request, const Image *source,
                                  ExceptionInfo *exception);
