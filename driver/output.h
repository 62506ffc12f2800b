/* One output file, which takes a result for each page of an input. */
#pragma once

#include "common/memory-image.h"
#include "driver/input.h"

typedef struct {
  TallyStagedFile *file;
  int quality;
  /* The page being made. */
  const TallyInput *input;
  TallySource *source;
  int page;
  size_t memory;
  TallySink *tiff;     /* if its result goes straight to the file */
  TallyRaster *raster; /* if its result is drawn once it is whole */
} TallyOutput;

/* Fails at once if the file cannot be made or its format is unknown. */
TallyOutput *tally_output_new(const char *name, const char *fallback_extension, int quality,
                              GError **error);
void tally_output_free(TallyOutput *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TallyOutput, tally_output_free)

gboolean tally_output_begin_page(TallyOutput *output, const TallyInput *input, TallySource *source,
                                 int page, size_t memory, GError **error);
TallySink *tally_output_open(TallyOutput *output, const TallyOutputInfo *info, GError **error);
gboolean tally_output_end_page(TallyOutput *output, GError **error);
