/* A file opened in GIMP, as an upright grey or RGB image of one layer for each page. */
#pragma once

#include "plugins/folders/original.h"
#include "plugins/gimp/gimp.h"

typedef struct {
  const TallyOriginal *original;
  TallyImage image;
  GArray *layers; /* of TallyItem, one for each page */
} TallyPages;

TallyPages *tally_pages_open(const TallyOriginal *original, GError **error);
void tally_pages_free(TallyPages *pages);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TallyPages, tally_pages_free)

/* Each page may be taken once. The caller deletes its image. */
TallyImage tally_pages_take(TallyPages *pages, int index);

/* Merges an image's layers as they look. TALLY_NONE if none is visible. */
TallyItem tally_only_layer(TallyImage image, GError **error);

/* A copy of it in a new image of its own size, which the caller deletes. */
TallyImage tally_image_of_layer(TallyItem layer);
