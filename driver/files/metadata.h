/* The one step that decides what a result says about itself. */
#pragma once

#include "driver/files/decode.h"
#include "driver/files/formats.h"
#include "driver/files/tags.h"

typedef struct {
  GExiv2Metadata *tags; /* everything; NULL if Exiv2 has nothing to add */
  char *xmp;            /* with the mark */
  GBytes *exif;         /* without a JPEG's header; or NULL */
  GPtrArray *texts;     /* for a PNG: keywords and their texts in turn */
} TallyMetadata;

/* Only the mark. */
TallyMetadata *tally_metadata_of_drawing(const TallyFileFormat *format);

/* What the original said, as far as it is true of the result and the format can hold it. */
TallyMetadata *tally_metadata_carry(const TallyDecoded *original, VipsImage *result,
                                    const TallyFileFormat *format, GPtrArray *warnings);

void tally_metadata_free(TallyMetadata *metadata);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TallyMetadata, tally_metadata_free)

/* Leaves an unshared image with its profile and only this metadata, for libvips to save. */
void tally_metadata_attach(const TallyMetadata *metadata, const TallyFileFormat *format,
                           VipsImage *image);

/* Adds to a saved file what libvips cannot. */
gboolean tally_metadata_complete(const TallyMetadata *metadata, const TallyFileFormat *format,
                                 const char *path, GPtrArray *warnings, GError **error);
