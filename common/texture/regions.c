#include "common/texture/regions.h"

#include "common/base/memory.h"
#include "common/base/parallel.h"

enum { TASK_PIXELS = 1 << 16 };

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

typedef struct {
  const TallyRegionSource *source;
  const uint8_t *labels;
  size_t count;
  uint16_t *regions;
} Reading;

static void read_run(void *context, int task, TallyWorker *worker G_GNUC_UNUSED) {
  const Reading *work = context;
  const size_t size = tally_pixel_size(&work->source->labels->info),
               first = (size_t)task * TASK_PIXELS, count = MIN(TASK_PIXELS, work->count - first);
  if (size == 1)
    look_up_regions(work->source, work->labels + first, count, work->regions + first);
  else
    find_regions(work->source, work->labels + first * size, count, work->regions + first);
}

static gboolean read_regions(TallySource *source, TallyRect rect, void *pixels, GError **error) {
  const TallyRegionSource *regions = (TallyRegionSource *)source;
  const size_t count = tally_rect_area(rect), size = tally_pixel_size(&regions->labels->info);
  g_autofree void *labels = tally_allocate(count, size, error);
  if (!labels || !regions->labels->read(regions->labels, rect, labels, error))
    return FALSE;
  const int tasks = (int)(tally_round_up(count, TASK_PIXELS) / TASK_PIXELS);
  g_auto(TallyTeam) team;
  tally_team_init(&team, CLAMP(tasks, 1, regions->threads), NULL);
  tally_parallel_for(&team, tasks, read_run, &(Reading){regions, labels, count, pixels});
  return TRUE;
}

TallySource *tally_regions_source_new(TallySource *labels, const int64_t *values, int count,
                                      int threads, GError **error) {
  TallyRegionSource *regions = tally_allocate(1, sizeof *regions + sizeof(int64_t) * count, error);
  if (!regions)
    return NULL;
  regions->source = (TallySource){
      .info = tally_picture_info(labels->info.width, labels->info.height, 1, TALLY_U16),
      .read = read_regions,
      .free = tally_source_free_plain,
      .gpu_reader = labels->gpu_reader ? "regions" : NULL};
  regions->labels = labels;
  regions->threads = threads;
  regions->count = count;
  memcpy(regions->values, values, sizeof *values * count);
  return &regions->source;
}

/* A mask keeps neither 0 nor nodata, so the label is region 1, after one that no pixel has. */
TallySource *tally_label_source_new(TallySource *labels, int64_t value, int threads,
                                    GError **error) {
  TallySource *source =
      tally_regions_source_new(labels, (int64_t[]){INT64_MIN, value}, 2, threads, error);
  if (source) {
    source->info.has_nodata = TRUE;
    source->info.nodata = TALLY_NO_REGION;
  }
  return source;
}
