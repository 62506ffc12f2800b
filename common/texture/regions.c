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

static int compare_values(const void *a, const void *b) {
  const TallyLabel *first = a, *second = b;
  return (first->value > second->value) - (first->value < second->value);
}

TallySource *tally_regions_source_new(TallySource *labels, TallyLabel *batch, int count,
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
  qsort(batch, count, sizeof *batch, compare_values);
  for (int i = 0; i < count; i++)
    regions->values[i] = batch[i].value;
  return &regions->source;
}
