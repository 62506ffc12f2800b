/* The descriptive tags of a TIFF's own directories. libtiff reaches them in every page and in
 * BigTIFF, and adds them without rewriting the file; Exiv2 does none of that. */
#pragma once

#include "driver/files/tags.h"
#include "driver/files/tiff.h"

/* FALSE if the page has EXIF or IPTC besides, which stay unread. */
gboolean tally_tiff_read_tags(const char *path, const TallyTiffPage *page, GExiv2Metadata *tags);

/* To a file of one page. */
gboolean tally_tiff_write_tags(const char *path, GExiv2Metadata *tags, GError **error);
gboolean tally_needs_more_than_tiff_tags(GExiv2Metadata *tags);

/* Corrects libvips, which calls every band beyond the colours plain alpha. `alpha` is what the
 * first of them is; the others mean nothing. */
gboolean tally_tiff_name_extra_bands(const char *path, uint16_t alpha, GError **error);
