/* XMP that is too long for one segment of a JPEG, and lies in pieces. */
#pragma once

#include "phone/xmp.h"

/* Adds the properties of the extension that `xmp` names, if the file has any piece of it. */
gboolean tally_xmp_read_extension(TallyXmp *xmp, TallySpan file, GError **error);
