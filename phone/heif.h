/* The depth image and the auxiliary images of a HEIF, through libheif. */
#pragma once

#include "phone/contents.h"

gboolean tally_is_heif(GBytes *file);

gboolean tally_find_heif_maps(TallyPhoto *photo, int page, GError **error);
void tally_release_heif(TallyPhoto *photo);

/* libheif turns it upright. Clear `grey` even if this fails. */
gboolean tally_decode_heif_item(const struct heif_image_handle *item, TallyGrey *grey,
                                GError **error);

/* Or the picture itself, if it has none. */
gboolean tally_decode_heif_thumbnail(const TallyPhoto *photo, TallyGrey *grey);
