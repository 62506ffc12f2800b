/* What each output format can hold. */
#pragma once

#include <glib.h>

typedef enum {
  TALLY_HOLDS_ALPHA = 1 << 0,
  TALLY_HOLDS_PROFILE = 1 << 1,
  TALLY_HOLDS_SIGNED = 1 << 2,
  TALLY_HOLDS_FLOATS = 1 << 3,
  TALLY_HOLDS_ANY_SAMPLES = 1 << 4, /* of every type, in any number of bands */
  TALLY_HOLDS_TAGS = 1 << 5,        /* EXIF and XMP */
  TALLY_HOLDS_IPTC = 1 << 6,
  TALLY_HOLDS_NO_GREY = 1 << 7,
  TALLY_HOLDS_ONE_BAND = 1 << 8,
} TallyHolds;

typedef enum {
  TALLY_FILE_OTHER,
  TALLY_FILE_TIFF,
  TALLY_FILE_PNG,
  TALLY_FILE_JPEG,
  TALLY_FILE_WEBP,
  TALLY_FILE_HEIF,
  TALLY_FILE_JXL,
  TALLY_FILE_JP2,
  TALLY_FILE_NETPBM,
  TALLY_FILE_PBM,
  TALLY_FILE_PFM,
  TALLY_FILE_RADIANCE,
  TALLY_FILE_SVG,
  TALLY_FILE_MVG,
} TallyFileKind;

typedef struct {
  const char *extensions; /* with a space between them */
  TallyFileKind kind;
  unsigned holds;
  int longest_side;   /* 0 for no limit */
  const char *loader; /* in libvips, if all of the extensions are one format */
} TallyFileFormat;

/* NULL if Tally cannot write it. */
const TallyFileFormat *tally_file_format_find(const char *extension);

gboolean tally_file_format_check_size(const TallyFileFormat *format, int width, int height,
                                      GError **error);
