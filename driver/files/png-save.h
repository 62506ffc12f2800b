/* PNG through libpng, since libvips writes neither UTF-8 text nor a gamma. */
#pragma once

#include "driver/files/metadata.h"
#include "driver/files/png-facts.h"

/* For 8 or 16 bits in one to four bands. `original` may be NULL. */
gboolean tally_png_save(VipsImage *image, gboolean bilevel, const TallyMetadata *metadata,
                        const TallyPngFacts *original, const char *path, GError **error);
