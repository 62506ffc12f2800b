/* Google's GDepth and GImage: files in base64, in a JPEG's XMP. */
#pragma once

#include "phone/contents.h"

gboolean tally_find_gdepth(TallyPhoto *photo, GError **error);
