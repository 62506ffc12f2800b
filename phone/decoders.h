/* JPEG and PNG in memory as grey, by libjpeg and libpng. Clear `grey` even if these fail. */
#pragma once

#include "phone/grey.h"
#include "phone/jpeg-walk.h"

/* Either format. */
gboolean tally_decode_grey(TallySpan file, TallyGrey *grey, GError **error);

/* At 1, 2, 4 or 8 times smaller. */
gboolean tally_decode_grey_jpeg(TallySpan file, int shrink, TallyGrey *grey, GError **error);
