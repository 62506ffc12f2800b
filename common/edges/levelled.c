#include "common/edges/levelled.h"

#include "common/edges/edges.h"
#include "common/engine/tiling.h"
#include "common/image/memory-image.h"

enum { FAR = UINT8_MAX };

typedef struct {
  TallyLumaReader reader;
  TallySampleRange range;
  TallyImageInfo made;
  uint16_t *samples;
  uint8_t *distances; /* to the nearest pixel with data, up to FAR */
  const TallyTile *tile;
} Levelling;

static uint16_t to_16_bits(double share) {
  return share >= 1  ? TALLY_WHITE
         : share > 0 ? (uint16_t)tally_nearest_integer(share * TALLY_WHITE)
                     : 0;
}

static void level_row(void *context, int row, TallyWorker *worker G_GNUC_UNUSED) {
  const Levelling *work = context;
  const TallyImageInfo *image = &work->reader.image;
  const TallySampleRange *range = &work->range;
  const TallyRect rect = work->tile->pixels;
  const void *pixels = work->tile->inputs[0];
  size_t to = tally_rect_index(tally_image_bounds(image), rect.x, rect.y + row);
  for (size_t i = (size_t)row * rect.width; i < (size_t)(row + 1) * rect.width; i++, to++) {
    const double luma = tally_stored_luma(&work->reader, pixels, i);
    uint16_t *out = work->samples + to * work->made.bands;
    work->distances[to] = isnan(luma) ? FAR : 0;
    out[0] = to_16_bits((luma - range->black) / (range->white - range->black));
    if (image->alpha != TALLY_NO_BAND)
      out[1] = to_16_bits(tally_load_sample(pixels, image->type, i * image->bands + image->alpha) /
                          range->opaque);
  }
}

static void level_tile(const void *plan, const TallyTile *tile, TallyTeam *team) {
  Levelling work = *(const Levelling *)plan;
  work.tile = tile;
  tally_parallel_for(team, tile->pixels.height, level_row, &work);
}

TALLY_INLINE void take_if_nearer(const Levelling *work, size_t to, size_t from) {
  const int bands = work->made.bands, distance = MIN(work->distances[from] + 1, FAR);
  if (distance > work->distances[to])
    return;
  work->distances[to] = (uint8_t)distance;
  for (int band = 0; band < bands; band++)
    work->samples[to * bands + band] = work->samples[from * bands + band];
}

/* A gap repeats the nearest data, as the image's border does, so that its outline is no edge. */
static void fill_gaps(const Levelling *work) {
  const size_t width = work->made.width, height = work->made.height;
  for (size_t y = 0, at = 0; y < height; y++)
    for (size_t x = 0; x < width; x++, at++) {
      if (x > 0)
        take_if_nearer(work, at, at - 1);
      if (y > 0)
        take_if_nearer(work, at, at - width);
    }
  for (size_t y = 0, at = width * height - 1; y < height; y++)
    for (size_t x = 0; x < width; x++, at--) {
      if (x > 0)
        take_if_nearer(work, at, at + 1);
      if (y > 0)
        take_if_nearer(work, at, at + width);
    }
}

/* Turns the distances into a mask. */
static gboolean keep_data(const Levelling *work, TallySource *mask, GError **error) {
  const size_t count = tally_rect_area(tally_image_bounds(&work->made));
  g_autofree uint8_t *kept = mask ? g_malloc(count) : NULL;
  if (mask && !mask->read(mask, tally_image_bounds(&work->made), kept, error))
    return FALSE;
  for (size_t i = 0; i < count; i++)
    work->distances[i] = work->distances[i] == 0 && (!kept || kept[i]);
  return TRUE;
}

gboolean tally_level_samples(TallyJob *job, TallySource *source, TallySource *mask,
                             gboolean faint_too, TallyLevelled *levelled, GError **error) {
  const TallyImageInfo *image = &source->info;
  Levelling work = {.reader = tally_luma_reader(image),
                    .made = tally_picture_info(image->width, image->height,
                                               image->alpha == TALLY_NO_BAND ? 1 : 2, TALLY_U16)};
  *levelled = (TallyLevelled){0};
  if (!tally_survey_range(job, source, faint_too, &work.range, error))
    return FALSE;
  if (!work.range.stretched && !work.range.has_gaps)
    return TRUE;
  const size_t count = tally_rect_area(tally_image_bounds(image));
  if (!tally_check_memory((double)(count * (tally_pixel_size(&work.made) + 2)),
                          tally_job_memory(job), error))
    return FALSE;
  const TallyImageInfo bytes = tally_picture_info(image->width, image->height, 1, TALLY_U8);
  work.made.premultiplied = image->premultiplied;
  work.samples = g_malloc_n(count, tally_pixel_size(&work.made));
  work.distances = g_malloc(count);
  *levelled = (TallyLevelled){tally_memory_source_new(&work.made, work.samples, g_free),
                              tally_memory_source_new(&bytes, work.distances, g_free)};
  const TallyStage stage = {.name = "survey",
                            .plan = &work,
                            .inputs = {source},
                            .area = tally_image_bounds(image),
                            .step = 1,
                            .tuned = level_tile};
  if (!tally_job_run_survey(job, &stage, error))
    return FALSE;
  if (work.range.has_gaps)
    fill_gaps(&work);
  return keep_data(&work, mask, error);
}

void tally_levelled_clear(TallyLevelled *levelled) {
  g_clear_pointer(&levelled->picture, tally_source_free);
  g_clear_pointer(&levelled->mask, tally_source_free);
}
