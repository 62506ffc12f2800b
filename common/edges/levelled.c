#include "common/edges/levelled.h"

#include "common/base/memory.h"
#include "common/engine/mask.h"
#include "common/image/memory-image.h"

enum { TASK_PIXELS = 1 << 14 };

typedef struct {
  TallyLumaReader reader;
  TallySampleRange range;
  TallyRect image;
  TallyLevelledPlanes planes;
  const TallyTile *tile;
  int task_rows;
} Levelling;

static void level_rows(void *context, int task, TallyWorker *worker G_GNUC_UNUSED) {
  const Levelling work = *(const Levelling *)context;
  const TallyRect rect = work.tile->pixels;
  const void *pixels = work.tile->inputs[0];
  for (int row = task * work.task_rows; row < MIN((task + 1) * work.task_rows, rect.height);
       row++) {
    const size_t from = (size_t)row * rect.width,
                 to = tally_rect_index(work.image, rect.x, rect.y + row);
    for (int x = 0; x < rect.width; x++)
      tally_level_pixel(&work.reader, &work.range, pixels, from + x, work.planes, to + x);
  }
}

static void level_tile(const void *plan, const TallyTile *tile, TallyTeam *team) {
  Levelling work = *(const Levelling *)plan;
  work.tile = tile;
  work.task_rows = tally_divide_up(TASK_PIXELS, tile->pixels.width);
  tally_parallel_for(team, tally_divide_up(tile->pixels.height, work.task_rows), level_rows, &work);
}

static void fill_gaps(TallyLevelledPlanes planes, TallyRect image) {
  ptrdiff_t at = 0;
  for (int y = 0; y < image.height; y++)
    for (int x = 0; x < image.width; x++)
      tally_fill_gap(planes, x, y, at++, 1, image.width);
  for (int y = 0; y < image.height; y++)
    for (int x = 0; x < image.width; x++)
      tally_fill_gap(planes, x, y, --at, -1, -image.width);
}

/* `mask` may be NULL. */
static gboolean turn_distances_into_mask(uint8_t *distances, TallyRect image, TallySource *mask,
                                         GError **error) {
  const size_t count = tally_rect_area(image);
  g_autofree uint8_t *kept = mask ? tally_allocate(count, 1, error) : NULL;
  if (mask && !(kept && mask->read(mask, image, kept, error)))
    return FALSE;
  for (size_t i = 0; i < count; i++)
    distances[i] = distances[i] == 0 && (!kept || kept[i]);
  return TRUE;
}

static TallyImageInfo grey_info(const TallyImageInfo *image) {
  TallyImageInfo grey = tally_picture_info(image->width, image->height,
                                           image->alpha == TALLY_NO_BAND ? 1 : 2, TALLY_U16);
  grey.premultiplied = image->premultiplied;
  return grey;
}

static TallyImageInfo mask_info(const TallyImageInfo *image) {
  return tally_picture_info(image->width, image->height, 1, TALLY_U8);
}

static TallySource *own(TallyLevelled *levelled, TallySource *source) {
  g_ptr_array_add(levelled->sources, source);
  return source;
}

static gboolean level_on_host(TallyJob *job, TallySampleRange range, TallyLevelled *levelled,
                              GError **error) {
  const TallyImageInfo *image = &job->source->info;
  const TallyImageInfo grey = grey_info(image), bytes = mask_info(image);
  Levelling work = {tally_luma_reader(image), range, tally_image_bounds(image),
                    .planes.bands = grey.bands};
  const size_t count = tally_rect_area(work.image), distances_and_mask = 2;
  if (!tally_check_memory((double)(count * (tally_pixel_size(&grey) + distances_and_mask)),
                          tally_job_memory(job), error))
    return FALSE;
  work.planes.samples = tally_allocate(count, tally_pixel_size(&grey), error);
  if (!work.planes.samples)
    return FALSE;
  levelled->picture = own(levelled, tally_memory_source_new(&grey, work.planes.samples, g_free));
  const TallyStage stage = {.name = "survey",
                            .plan = &work,
                            .inputs = {job->source},
                            .area = work.image,
                            .step = 1,
                            .tuned = level_tile};
  if (!range.has_gaps)
    return tally_job_run_survey(job, &stage, error);

  TallySource *given_mask = levelled->mask;
  work.planes.distances = tally_allocate(count, 1, error);
  if (!work.planes.distances)
    return FALSE;
  levelled->mask = own(levelled, tally_memory_source_new(&bytes, work.planes.distances, g_free));
  if (!tally_job_run_survey(job, &stage, error))
    return FALSE;
  fill_gaps(work.planes, work.image);
  return turn_distances_into_mask(work.planes.distances, work.image, given_mask, error);
}

static void level_on_gpu(TallySource *stored, TallySampleRange range, TallyLevelled *levelled) {
  TallyLevelledSource made = {
      {.info = grey_info(&stored->info), .free = tally_source_free_plain, .gpu_reader = "levelled"},
      stored,
      levelled->mask,
      tally_luma_reader(&stored->info),
      range};
  levelled->picture = own(levelled, g_memdup2(&made, sizeof made));
  if (!range.has_gaps)
    return;
  made.source.info = mask_info(&stored->info);
  made.source.gpu_reader = "levelled-mask";
  levelled->mask = own(levelled, g_memdup2(&made, sizeof made));
}

gboolean tally_level_samples(TallyJob *job, gboolean faint_too, TallyLevelled *levelled,
                             GError **error) {
  TallySampleRange range;
  *levelled =
      (TallyLevelled){.picture = job->source,
                      .sources = g_ptr_array_new_with_free_func((GDestroyNotify)tally_source_free)};
  if (!tally_job_open_mask(job, &levelled->mask, error))
    return FALSE;
  own(levelled, levelled->mask);
  if (!tally_survey_range(job, job->source, faint_too, &range, error))
    return FALSE;
  if (!range.stretched && !range.has_gaps)
    return TRUE;
  if (!job->source->gpu_reader)
    return level_on_host(job, range, levelled, error);
  level_on_gpu(job->source, range, levelled);
  return TRUE;
}

void tally_levelled_clear(TallyLevelled *levelled) {
  g_clear_pointer(&levelled->sources, g_ptr_array_unref);
}
