#include "common/image/memory-image.h"

#include "common/base/copy.h"
#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/base/pages.h"

typedef struct {
  TallySource source;
  uint8_t *pixels;
  GDestroyNotify release;
} MemorySource;

static gboolean read_memory(TallySource *source, TallyRect rect, void *pixels,
                            GError **error G_GNUC_UNUSED) {
  const MemorySource *memory = (MemorySource *)source;
  const size_t pixel = tally_pixel_size(&source->info);
  const size_t first = tally_rect_index(tally_image_bounds(&source->info), rect.x, rect.y);
  tally_parallel_copy(&(TallyCopy){
      .to = pixels,
      .from = memory->pixels + first * pixel,
      .row_size = rect.width * pixel,
      .rows = rect.height,
      .planes = 1,
      .to_row = rect.width * pixel,
      .from_row = source->info.width * pixel,
  });
  return TRUE;
}

static void free_memory(TallySource *source) {
  MemorySource *memory = (MemorySource *)source;
  if (memory->release)
    memory->release(memory->pixels);
  g_free(memory);
}

TallySource *tally_memory_source_new(const TallyImageInfo *info, void *pixels,
                                     GDestroyNotify release) {
  MemorySource *memory = g_new(MemorySource, 1);
  *memory = (MemorySource){{*info, read_memory, free_memory, pixels}, pixels, release};
  return &memory->source;
}

TallySource *tally_source_borrow(TallySource *source) {
  g_assert(source->read == read_memory);
  return tally_memory_source_new(&source->info, ((MemorySource *)source)->pixels, NULL);
}

static void *allocate_image(const TallyImageInfo *info, GError **error) {
  const size_t pixels = tally_rect_area(tally_image_bounds(info));
  void *samples = g_try_malloc_n(MAX(pixels, 1), tally_pixel_size(info));
  if (!samples)
    tally_set_error(error, TALLY_ERROR_LIMIT,
                    _("There is not enough memory for %d×%d pixels of %d bands"), info->width,
                    info->height, info->bands);
  return tally_with_huge_pages(samples, pixels * tally_pixel_size(info));
}

TallySource *tally_source_cache(TallySource *source, GError **error) {
  g_autofree void *pixels = allocate_image(&source->info, error);
  if (!pixels || !source->read(source, tally_image_bounds(&source->info), pixels, error))
    return NULL;
  return tally_memory_source_new(&source->info, g_steal_pointer(&pixels), g_free);
}

typedef struct {
  TallySource source;
  TallySource *slow, *cached;
} LazyCache;

static gboolean read_lazily(TallySource *source, TallyRect rect, void *pixels, GError **error) {
  LazyCache *cache = (LazyCache *)source;
  if (!cache->cached && !(cache->cached = tally_source_cache(cache->slow, error)))
    return FALSE;
  source->pixels = cache->cached->pixels;
  return cache->cached->read(cache->cached, rect, pixels, error);
}

static void free_lazy_cache(TallySource *source) {
  tally_source_free(((LazyCache *)source)->cached);
  g_free(source);
}

TallySource *tally_source_cache_lazily(TallySource *source) {
  const LazyCache cache = {{source->info, read_lazily, free_lazy_cache, NULL}, source, NULL};
  return g_memdup2(&cache, sizeof cache);
}

static size_t band_size(const TallyRaster *raster) {
  const TallyImageInfo *image = &raster->info.image;
  return tally_rect_area(tally_image_bounds(image)) * tally_type_size(image->type);
}

gboolean tally_raster_write(TallySink *sink, const TallyBlock *block,
                            GError **error G_GNUC_UNUSED) {
  const TallyRaster *raster = (TallyRaster *)sink;
  const TallyImageInfo *image = &raster->info.image;
  const gboolean interleaved = raster->info.kind == TALLY_OUTPUT_PICTURE;
  const size_t sample = tally_type_size(image->type);
  const size_t pixel_step = interleaved ? tally_pixel_size(image) : sample,
               band_step = interleaved ? sample : band_size(raster);
  char *corner =
      (char *)raster->samples + block->first_band * band_step +
      tally_rect_index(tally_image_bounds(image), block->rect.x, block->rect.y) * pixel_step;
  if (block->pixel_stride * sample == pixel_step &&
      (!interleaved || block->bands == image->bands)) {
    tally_parallel_copy(&(TallyCopy){
        .to = corner,
        .from = block->samples,
        .row_size = block->rect.width * pixel_step,
        .rows = block->rect.height,
        .planes = interleaved ? 1 : block->bands,
        .to_row = image->width * pixel_step,
        .from_row = block->row_stride * sample,
        .to_plane = band_step,
        .from_plane = block->band_stride * sample,
    });
    return TRUE;
  }
  for (size_t band = 0; band < (size_t)block->bands; band++)
    for (size_t y = 0; y < (size_t)block->rect.height; y++)
      for (size_t x = 0; x < (size_t)block->rect.width; x++)
        memcpy(corner + band * band_step + (y * image->width + x) * pixel_step,
               (const char *)block->samples +
                   (band * block->band_stride + y * block->row_stride + x * block->pixel_stride) *
                       sample,
               sample);
  return TRUE;
}

TallyRaster *tally_raster_new(const TallyOutputInfo *info, GError **error) {
  void *samples = allocate_image(&info->image, error);
  if (!samples)
    return NULL;
  TallyRaster *raster = g_new0(TallyRaster, 1);
  raster->sink.write = tally_raster_write;
  raster->samples = samples;
  tally_output_info_copy(&raster->info, info);
  return raster;
}

size_t tally_raster_size(const TallyRaster *raster) {
  return band_size(raster) * raster->info.image.bands;
}

void *tally_raster_band(const TallyRaster *raster, int band) {
  return (uint8_t *)raster->samples + band_size(raster) * band;
}

void tally_raster_free(TallyRaster *raster) {
  if (!raster)
    return;
  tally_output_info_clear(&raster->info);
  g_free(raster->samples);
  g_free(raster);
}
