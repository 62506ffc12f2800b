/* The files that the folder procedures take, and how each result is saved. */
#pragma once

#include "plugins/folders/procedures.h"

typedef enum {
  TALLY_SAVED_AS_TIFF = 1 << 0,
  TALLY_SAVED_WITH_SUFFIX = 1 << 1, /* as NAME.tif, since GIMP cannot write the format itself */
  TALLY_SAVED_WITH_TAGS = 1 << 2,   /* by gexiv2, after GIMP has written the pixels */
  TALLY_SAVED_OPAQUE = 1 << 3,
  TALLY_SAVED_WITH_PALETTE = 1 << 4,
  TALLY_SAVED_BILEVEL = 1 << 5,
} TallySaving;

typedef struct {
  const char *extension;
  TallyExporter exporter;
  TallySaving saving;
} TallyFileFormat;

/* NULL for a name that is hidden, or is not a picture's. */
const TallyFileFormat *tally_file_format_of(const char *name);

/* Saves an image as a page, and fails if the file lost anything that it had. */
gboolean tally_save_page(const TallyFileFormat *format, TallyImage image, const char *path,
                         const TallyOriginal *original, TallyPageNumber page, GError **error);
