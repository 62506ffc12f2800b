/* Reading a source's memory where it lies. */
#pragma once

#include "common/image/image.h"

/* Where it holds these pixels as it would read them out, or NULL. */
static inline const void *tally_source_in_place(const TallySource *source, TallyRect pixels) {
  if (!source->pixels || pixels.width != source->info.width)
    return NULL;
  return (const char *)source->pixels + tally_pixel_size(&source->info) * pixels.width * pixels.y;
}
