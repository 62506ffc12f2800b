/* Apple's maps among the further JPEGs that a JPEG's Multi-Picture Format index lists. */
#pragma once

#include "phone/contents.h"
#include "phone/jpeg-walk.h"

/* `index` is the part of the photograph's file that follows the segment's name. */
gboolean tally_find_mpf_maps(TallyPhoto *photo, TallySpan index, GError **error);
