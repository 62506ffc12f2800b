/* The simple properties of XMP packets, by namespace and name. */
#pragma once

#include "phone/jpeg-walk.h"

/* Texts by the namespace's URI followed by the property's name. */
typedef GHashTable TallyXmp;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TallyXmp, g_hash_table_unref)

TallyXmp *tally_xmp_new(void);

/* Adds a packet's properties, be they attributes or elements. */
gboolean tally_xmp_read(TallyXmp *xmp, TallySpan packet, GError **error);

/* "" if there is no such property. */
const char *tally_xmp_text(const TallyXmp *xmp, const char *name);
/* 0 if there is none. */
double tally_xmp_number(const TallyXmp *xmp, const char *name);

/* So that a packet about other things need not be well formed. */
gboolean tally_xmp_mentions(TallySpan packet, const char *uri);

/* Empty if the JPEG has none. */
TallySpan tally_jpeg_xmp(TallySpan file);
