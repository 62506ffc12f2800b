/* Pictures saved by libvips. */
#pragma once

#include "driver/files/input.h"
#include "driver/files/libraries.h"

typedef struct {
  const TallyStagedFile *file;
  int page; /* later pages are appended */
  int quality;
  const TallyInput *like; /* whose bit depth and compression to keep; NULL for a drawing */
} TallyPicturePlace;

gboolean tally_is_tiff(const TallyStagedFile *file);

gboolean tally_save_picture(const TallyPicturePlace *place, VipsImage *image, GError **error);

/* Saves a page of `like` without losing anything to its compression again. */
gboolean tally_save_unchanged(const TallyPicturePlace *place, VipsImage *image, GError **error);

/* Whether the file is to have the input's format. */
gboolean tally_same_format(const TallyStagedFile *file, const TallyInput *input);
