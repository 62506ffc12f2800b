#include "common/engine/transfer.h"

#include "common/image/memory-image.h"

static void copy_tile(const void *pixel_size, const TallyTile *tile,
                      TallyTeam *team G_GNUC_UNUSED) {
  memcpy(tile->result, tile->inputs[0], *(const size_t *)pixel_size * tally_rect_area(tile->cells));
}

gboolean tally_job_copy(TallyJob *job, TallySource *source, TallyRect rect, TallySink *sink,
                        GError **error) {
  const size_t pixel_size = tally_pixel_size(&source->info);
  const TallyStage stage = {.name = "copy",
                            .plan = &pixel_size,
                            .inputs = {source},
                            .area = rect,
                            .step = 1,
                            .result = {.per_cell = pixel_size},
                            .tuned = copy_tile,
                            .output = {.sink = sink,
                                       .x = rect.x,
                                       .y = rect.y,
                                       .sample_size = tally_type_size(source->info.type),
                                       .bands = source->info.bands}};
  return tally_job_run_survey(job, &stage, error);
}

gboolean tally_job_read(TallyJob *job, TallySource *source, TallyRect rect, void *pixels,
                        GError **error) {
  if (!source->gpu_reader)
    return source->read(source, rect, pixels, error);
  const TallyLayout layout = tally_interleaved_layout(pixels, rect.width, source->info.bands,
                                                      tally_type_size(source->info.type));
  TallySink sink = tally_layout_sink(&layout, FALSE);
  return tally_job_copy(job, source, rect, &sink, error);
}

typedef struct {
  TallySource source;
  TallyJob *job;
  TallySource *original;
} HostSource;

static gboolean read_on_host(TallySource *source, TallyRect rect, void *pixels, GError **error) {
  const HostSource *own = (HostSource *)source;
  return tally_job_read(own->job, own->original, rect, pixels, error);
}

TallySource *tally_job_host_source(TallyJob *job, TallySource *source) {
  if (!source)
    return NULL;
  const HostSource own = {
      {source->info, read_on_host, tally_source_free_plain, .pixels = source->pixels}, job, source};
  return g_memdup2(&own, sizeof own);
}
