/* Sources and sinks that live in memory. */
#pragma once

#include "common/image/image.h"

typedef struct {
  TallySource source;
  TallyLayout layout;
  GDestroyNotify release; /* of the layout's corner, with the source; may be NULL */
} TallyLayoutSource;

/* Borrows samples in any layout. */
TallySource *tally_layout_source_new(const TallyImageInfo *info, const TallyLayout *layout,
                                     gboolean on_gpu);

/* A source over interleaved pixels. `release`, if not NULL, frees them with the source. */
TallySource *tally_memory_source_new(const TallyImageInfo *info, void *pixels,
                                     GDestroyNotify release);

/* Reads all of `source` once, and serves it from memory. */
TallySource *tally_source_cache(TallySource *source, GError **error);

/* The same, but not until it is first read. It borrows `source`. */
TallySource *tally_source_cache_lazily(TallySource *source);

/* Another handle on a source in memory, which must outlive it. */
TallySource *tally_source_borrow(TallySource *source);

/* Borrows the layout. */
TallySink tally_layout_sink(const TallyLayout *layout, gboolean on_gpu);

/* A whole result, kept band after band; but a TALLY_OUTPUT_PICTURE is interleaved. */
typedef struct {
  TallySink sink;
  TallyOutputInfo info;
  void *samples;
  TallyLayout layout;
} TallyRaster;

TallyRaster *tally_raster_new(const TallyOutputInfo *info, GError **error);
/* For a raster that has its info, and memory from elsewhere. */
void tally_raster_attach(TallyRaster *raster, void *samples);
size_t tally_raster_size(const TallyRaster *raster);
void *tally_raster_band(const TallyRaster *raster, int band);
void tally_raster_free(TallyRaster *raster);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TallyRaster, tally_raster_free)
