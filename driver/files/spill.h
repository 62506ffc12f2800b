/* A picture too large for memory, put together in a temporary file beside its output. */
#pragma once

#include "common/image/memory-image.h"
#include "driver/files/staged-file.h"

#include <vips/vips.h>

typedef struct {
  TallySink sink;
  TallyRaster mapped;
  TallyStagedFile *file;
} TallySpill;

/* Fails at once if the disk has no room for it. */
TallySpill *tally_spill_new(const TallyStagedFile *output, const TallyOutputInfo *info,
                            GError **error);
/* Its pixels as bands of bytes. It fails as libvips does. */
VipsImage *tally_spill_bytes(const TallySpill *spill);
void tally_spill_free(TallySpill *spill);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TallySpill, tally_spill_free)
