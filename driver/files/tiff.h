/* What libvips does not tell or do about TIFFs. */
#pragma once

#include <glib.h>

typedef struct {
  int directory;
  int compression, photometric, bits, samples; /* libtiff's values */
  gboolean band_separate, turned, premultiplied;
  gboolean measured; /* it has georeferencing or nodata */
} TallyTiffPage;

/* A TallyTiffPage for each page. Overviews, thumbnails and masks are not pages. */
GArray *tally_tiff_pages(const char *path, GError **error);

/* Copies a page's compressed bytes to the end of a file, which may be empty. Samples of more than 8
 * bits must be in this machine's byte order. */
gboolean tally_tiff_append(const char *from, int directory, const char *to, GError **error);
