/* Adds pages to a TIFF as they are compressed, since libvips gives all of its pages one size. */
#pragma once

#include "driver/files/tiff.h"

/* `to` was opened with "a", and stays open so that no page has to walk past the others. Samples of
 * more than 8 bits must be in this machine's byte order. A page with no XMP of its own is
 * marked as a result. */
gboolean tally_tiff_append(const char *from, const TallyTiffPage *page, TIFF *to, GError **error);
