#include "common/light/float-map.h"

#include "common/base/memory.h"
#include "common/base/parallel.h"

/* Fewer are not worth waking a thread for. */
enum { LEAST_PIXELS_PER_THREAD = 1 << 14 };

TallyRect tally_stored_rect(const TallyMapFormat *format, TallyRect rect) {
  if (!tally_map_is_stretched(format))
    return rect;
  const TallyStoredMap *stored = &format->stored;
  const int left = tally_map_place(rect.x, format->width, stored->width).before,
            top = tally_map_place(rect.y, format->height, stored->height).before,
            right = tally_map_place(rect.x + rect.width - 1, format->width, stored->width).before,
            bottom =
                tally_map_place(rect.y + rect.height - 1, format->height, stored->height).before;
  return tally_rect_intersect((TallyRect){left, top, right + 2 - left, bottom + 2 - top},
                              (TallyRect){0, 0, stored->width, stored->height});
}

static gboolean is_grey_bytes(const TallyMapFormat *format) {
  const TallyStoredMap *stored = &format->stored;
  return format->kind == TALLY_MAP_OF_VALUES && stored->type == TALLY_U8 &&
         stored->red == stored->green && tally_map_keeps_samples(format);
}

/* Each stored pixel is converted once. */
static void repeat_pixels(const TallyMapConversion *work, TallyMapPlace row, float *values) {
  const TallyMapFormat *format = &work->format;
  int converted = -1;
  float value = 0;
  for (int i = 0; i < work->rect.width; i++) {
    const int column =
        tally_nearest_place(tally_map_place(work->rect.x + i, format->width, format->stored.width));
    if (column != converted)
      value = tally_map_value(
          work, tally_rect_index(work->stored_rect, column, tally_nearest_place(row)), 0);
    converted = column;
    values[i] = value;
  }
}

static void convert_row(void *context, int row, TallyWorker *worker G_GNUC_UNUSED) {
  const TallyMapConversion work = *(const TallyMapConversion *)context;
  const TallyMapFormat *format = &work.format;
  const int y = work.rect.y + row;
  const size_t width = work.rect.width, bands = tally_map_bands(format->kind),
               first = tally_rect_index(work.stored_rect, work.rect.x, y);
  float *values = work.values + row * width * bands;
  if (tally_map_is_stretched(format)) {
    const TallyMapPlace place = tally_map_place(y, format->height, format->stored.height);
    if (format->reading.blocky)
      repeat_pixels(&work, place, values);
    else
      for (size_t i = 0; i < width; i++)
        tally_stretch_map_pixel(&work, work.rect.x + (int)i, place, values + i * bands);
  } else if (is_grey_bytes(format)) {
    for (size_t i = 0; i < width; i++)
      values[i] = ((const uint8_t *)work.samples)[(first + i) * format->stored.bands];
  } else {
    for (size_t i = 0; i < width; i++)
      tally_convert_map_pixel(&work, first + i, values + i * bands);
  }
  for (size_t i = 0; format->tone && i < width; i++)
    tally_decode_map_pixel(format->tone, values + i * bands);
}

static gboolean read_floats(TallySource *source, TallyRect rect, void *pixels, GError **error) {
  const TallyFloatMap *map = (TallyFloatMap *)source;
  TallySource *stored = map->stored;
  if (tally_map_needs_no_conversion(&map->format))
    return stored->read(stored, rect, pixels, error);
  TallyMapConversion work = {map->format, rect, tally_image_bounds(&stored->info), stored->pixels,
                             pixels};
  g_autofree void *copy = NULL;
  if (!work.samples) {
    work.stored_rect = tally_stored_rect(&map->format, rect);
    work.samples = copy =
        tally_allocate(tally_rect_area(work.stored_rect), tally_pixel_size(&stored->info), error);
    if (!copy || !stored->read(stored, work.stored_rect, copy, error))
      return FALSE;
  }
  const size_t useful_threads = 1 + tally_rect_area(rect) / LEAST_PIXELS_PER_THREAD;
  g_auto(TallyTeam) team;
  tally_team_init(&team, (int)MIN((size_t)map->threads, useful_threads), NULL);
  tally_parallel_for(&team, rect.height, convert_row, &work);
  return TRUE;
}

TallySource *tally_float_map_new(TallySource *stored, TallyMapKind kind,
                                 const TallyImageInfo *image, const TallyTone *tone,
                                 TallyMapReading reading, int threads) {
  const TallyImageInfo *info = &stored->info;
  TallyFloatMap *map = g_new(TallyFloatMap, 1);
  *map = (TallyFloatMap){
      .source = {.info = tally_raster_info(image->width, image->height, tally_map_bands(kind),
                                           TALLY_F32),
                 .read = read_floats,
                 .free = tally_source_free_plain,
                 .gpu_reader = stored->gpu_reader ? "float-map" : NULL},
      .stored = stored,
      .format = {.kind = kind,
                 .width = image->width,
                 .height = image->height,
                 .stored = {info->width, info->height, info->bands, info->type, info->red,
                            info->green, info->blue, info->alpha,
                            tally_nodata_around(info->nodata, info->type),
                            info->has_nodata && !isnan(info->nodata), info->premultiplied},
                 .tone = tone,
                 .reading = reading},
      .threads = threads};
  if (tally_map_needs_no_conversion(&map->format))
    map->source.pixels = stored->pixels;
  return &map->source;
}
