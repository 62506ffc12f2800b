/* EXIF, XMP and IPTC through gexiv2. */
#pragma once

#include <gexiv2/gexiv2.h>

/* Exiv2's XMP parser is not for several threads. Hold this around everything below. */
GMutexLocker *tally_tags_lock(void);

/* NULL if Exiv2 cannot read the file. */
GExiv2Metadata *tally_tags_of_file(const char *path);

/* Never NULL: a packet that cannot be read counts as an empty one. */
GExiv2Metadata *tally_tags_of_xmp(const void *packet, size_t size);

/* Replaces a file's own. */
gboolean tally_tags_save(GExiv2Metadata *tags, const char *path, GError **error);
