/* Writes TIFFs a page at a time. GIMP's export needs all pages in one image of one size and
 * resolution, and rewrites their tags. */
#pragma once

#include "plugins/folders/original.h"
#include "plugins/gimp/gimp.h"

/* Appends a layer as a page, with what the original's page said about itself. */
gboolean tally_append_tiff_page(const char *path, TallyItem layer, const TallyOriginal *original,
                                TallyPageNumber page, GError **error);
