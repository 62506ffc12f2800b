/* What libvips does not tell or do about TIFFs. */
#pragma once

#include <glib.h>

typedef struct {
  int compression, photometric, bits, samples; /* libtiff's values */
  gboolean band_separate;
} TallyTiffPage;

gboolean tally_tiff_describe(const char *path, int page, TallyTiffPage *facts, GError **error);

/* Copies a page's compressed bytes to the end of a file, which may be empty. Samples of more than 8
 * bits must be in this machine's byte order. */
gboolean tally_tiff_append(const char *from, int page, const char *to, GError **error);
