/* Which parts and channels of an OpenEXR file hold what is being read. */
#pragma once

#include "driver/files/input.h"

#include <openexr.h>

typedef struct {
  int index;
  int bands, channels[4]; /* which of the part's each band is */
  gboolean has_z;         /* it is read as depth, from a Z channel */
  /* It is read through OpenEXR's RGBA interface, whose channels 0 to 3 are halves. */
  gboolean as_halves;
} TallyExrPart;

/* Sets the input's pages, and warns at the first of parts that make none. It fails as libvips does.
 */
gboolean tally_exr_find_page(exr_const_context_t file, TallyInput *input, int page,
                             TallyExrPart *found);

/* NULL unless the part has a text attribute of that name. */
const char *tally_exr_text(exr_const_context_t file, int part, const char *name);
