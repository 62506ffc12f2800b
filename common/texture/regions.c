#include "common/texture/regions.h"

#include "common/base/memory.h"

static gboolean read_regions(TallySource *source, TallyRect rect, void *pixels, GError **error) {
  const TallyRegionSource *regions = (TallyRegionSource *)source;
  const TallyImageInfo *info = &regions->labels->info;
  const TallyGapRule rule = tally_gap_rule(info);
  g_autofree void *labels = tally_allocate(tally_rect_area(rect), tally_pixel_size(info), error);
  if (!labels || !regions->labels->read(regions->labels, rect, labels, error))
    return FALSE;
  double previous = 0;
  int region = TALLY_NO_REGION;
  for (size_t i = 0; i < tally_rect_area(rect); i++) {
    const double value = tally_label_at(&rule, labels, i);
    if (value != previous)
      region = tally_region_of(regions->values, regions->count, value);
    previous = value;
    ((uint16_t *)pixels)[i] = (uint16_t)region;
  }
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
