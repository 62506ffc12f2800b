/* Sources and sinks that live in ordinary memory. */
#pragma once

#include "common/image/image.h"

/* A source over interleaved pixels. `release`, if not NULL, frees them with the source. */
TallySource *tally_memory_source_new(const TallyImageInfo *info, void *pixels,
                                     GDestroyNotify release);

/* Reads all of `source` once, and serves it from memory. */
TallySource *tally_source_cache(TallySource *source, GError **error);

/* The same, but not until it is first read. It borrows `source`. */
TallySource *tally_source_cache_lazily(TallySource *source);

/* Another handle on a source in memory, which must outlive it. */
TallySource *tally_source_borrow(TallySource *source);

/* A whole result, kept band after band; but a TALLY_OUTPUT_PICTURE is interleaved. */
typedef struct {
  TallySink sink;
  TallyOutputInfo info;
  void *samples;
} TallyRaster;

TallyRaster *tally_raster_new(const TallyOutputInfo *info, GError **error);
gboolean tally_raster_write(TallySink *sink, const TallyBlock *block, GError **error);
size_t tally_raster_size(const TallyRaster *raster);
void *tally_raster_band(const TallyRaster *raster, int band);
void tally_raster_free(TallyRaster *raster);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TallyRaster, tally_raster_free)
