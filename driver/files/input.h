/* An input file, and the library that reads it. */
#pragma once

#include "common/image.h"
#include "driver/files/staged-file.h"
#include "driver/files/tiff.h"

typedef enum {
  TALLY_READ_PICTURE,
  TALLY_READ_RASTER,
  TALLY_READ_INDICES,
  TALLY_READ_DEPTH,
  TALLY_READ_FLOW,
} TallyReading;

typedef struct {
  char *path; /* absolute, so that no library takes it for a URL or an option */
  TallyStagedFile *spool;
  TallyReading reading;
  const char *loader; /* in libvips, or "" if only GDAL may know the format */
  GArray *tiff_pages; /* NULL for other formats */
  int pages;          /* known once a page has been opened */
} TallyInput;

TallyInput *tally_input_new(const char *name, TallyReading reading, GError **error);
void tally_input_free(TallyInput *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TallyInput, tally_input_free)

TallySource *tally_input_open(TallyInput *input, int page, GError **error);

/* NULL unless the input is a TIFF. */
const TallyTiffPage *tally_input_tiff_page(const TallyInput *input, int page);
