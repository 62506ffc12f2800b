/* A map as the text that a live filter keeps in an XCF file: a PNG in a data URI, with every sample
 * as it was. This needs only GLib and libpng, so the plug-ins link it too. */
#pragma once

#include "include/tally.h"

#include <glib.h>

/* GIMP cannot load a longer string. */
enum { TALLY_STORED_MAP_LIMIT = 16 * 1024 * 1024 - 1 };

/* Takes an array on the host. Fails if the text would pass the limit. A tone curve's table is not
 * kept: such colours count as sRGB. */
char *tally_stored_map_encode(const TallyArray *map, GError **error);

/* The caller frees `map->data` with g_free(). */
gboolean tally_stored_map_decode(const char *uri, TallyArray *map, GError **error);
