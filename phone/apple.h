/* What Apple's XMP says of a further picture, in a JPEG or a HEIC. */
#pragma once

#include "phone/contents.h"
#include "phone/xmp.h"

#define TALLY_APPLE_XMP "http://ns.apple.com/pixeldatainfo/1.0/"

/* Whether a type or subtype is that of the subject's matte, and not that of hair, skin or sky. */
gboolean tally_names_portrait_matte(const char *type);

/* FALSE for any other picture, such as a gain map. */
gboolean tally_apple_map_kind(const TallyXmp *xmp, TallyPhoneMap *kind);

TallyDepthCoding tally_apple_depth_coding(const TallyXmp *xmp);
