#include "common/texture/regions.h"

#include "common/base/memory.h"

static void find_regions(const TallyRegionSource *source, const void *labels, size_t count,
                         uint16_t *regions) {
  const TallyGapRule rule = tally_gap_rule(&source->labels->info);
  double previous = 0;
  int region = TALLY_NO_REGION;
  for (size_t i = 0; i < count; i++) {
    const double value = tally_label_at(&rule, labels, i);
    if (value != previous)
      region = tally_region_of(source->values, source->count, value);
    previous = value;
    regions[i] = (uint16_t)region;
  }
}

/* A map's classes may change at every pixel, but they are mostly bytes, which a table covers. */
static void look_up_regions(const TallyRegionSource *source, const uint8_t *labels, size_t count,
                            uint16_t *regions) {
  uint8_t bytes[UINT8_MAX + 1];
  uint16_t by_byte[sizeof bytes];
  for (size_t byte = 0; byte < sizeof bytes; byte++)
    bytes[byte] = (uint8_t)byte;
  find_regions(source, bytes, sizeof bytes, by_byte);
  for (size_t i = 0; i < count; i++)
    regions[i] = by_byte[labels[i]];
}

static gboolean read_regions(TallySource *source, TallyRect rect, void *pixels, GError **error) {
  const TallyRegionSource *regions = (TallyRegionSource *)source;
  const size_t count = tally_rect_area(rect), size = tally_pixel_size(&regions->labels->info);
  g_autofree void *labels = tally_allocate(count, size, error);
  if (!labels || !regions->labels->read(regions->labels, rect, labels, error))
    return FALSE;
  if (size == 1)
    look_up_regions(regions, labels, count, pixels);
  else
    find_regions(regions, labels, count, pixels);
  return TRUE;
}

TallySource *tally_regions_source_new(TallySource *labels, const int64_t *values, int count,
                                      GError **error) {
  TallyRegionSource *regions = tally_allocate(1, sizeof *regions + sizeof(int64_t) * count, error);
  if (!regions)
    return NULL;
  regions->source = (TallySource){
      .info = tally_picture_info(labels->info.width, labels->info.height, 1, TALLY_U16),
      .read = read_regions,
      .free = tally_source_free_plain,
      .gpu_reader = labels->gpu_reader ? "regions" : NULL};
  regions->labels = labels;
  regions->count = count;
  memcpy(regions->values, values, sizeof *values * count);
  return &regions->source;
}

/* A mask keeps neither 0 nor nodata, so the label is region 1, after one that no pixel has. */
TallySource *tally_label_source_new(TallySource *labels, int64_t value, GError **error) {
  TallySource *source = tally_regions_source_new(labels, (int64_t[]){INT64_MIN, value}, 2, error);
  if (source) {
    source->info.has_nodata = TRUE;
    source->info.nodata = TALLY_NO_REGION;
  }
  return source;
}
