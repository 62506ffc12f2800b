#include "common/splat/scatter-stage.h"

#include "common/cpu.h"
#include "common/splat/scatter-cpu.h"

static void read_blurs(void *context, int row, TallyWorker *worker G_GNUC_UNUSED) {
  const TallyScatterWork *work = context;
  const size_t width = work->frame.pixels.width;
  for (size_t at = row * width; at < (row + 1) * width; at++)
    work->raw_blurs[at] = (int16_t)tally_raw_blur(work->plan, &work->frame, at);
}

static void snap_blurs(void *context, int row, TallyWorker *worker G_GNUC_UNUSED) {
  const TallyScatterWork *work = context;
  const TallyRect rect = work->frame.pixels;
  for (int x = 0; x < rect.width; x++)
    work->blurs[(size_t)row * rect.width + x] =
        tally_snapped_blur(work->plan, &work->frame, work->raw_blurs, rect.x + x, rect.y + row);
}

static void list_sources(void *context, int index, TallyWorker *worker) {
  const TallyScatterWork *work = context;
  const TallyScatter *plan = work->plan;
  const TallyRect around = work->around;
  const size_t most = (size_t)around.width * plan->layers;
  TallyListed *found = tally_worker_scratch(worker, sizeof *found * most), *end = found;
  TallySourceRow *row = &work->rows[index];
  int next[TALLY_MAX_SLICES] = {0};
  for (int layer = 0; layer < plan->layers; layer++)
    for (int x = around.x; x < around.x + around.width; x++) {
      *end = (TallyListed){
          tally_emitter_at(plan, &work->frame, work->blurs, layer, x, around.y + index), x};
      if (end->emitter.stamp == TALLY_NO_STAMP)
        continue;
      const TallyStamp *stamp = &plan->stamps[end++->emitter.stamp];
      next[stamp->slice]++;
      row->reaches[stamp->slice] = MAX(row->reaches[stamp->slice], stamp->reach);
    }
  row->sources = work->sources + most * index;
  for (int slice = 0; slice < plan->slices; slice++) {
    row->starts[slice + 1] = row->starts[slice] + next[slice];
    next[slice] = row->starts[slice];
  }
  for (; found < end; found++)
    row->sources[next[plan->stamps[found->emitter.stamp].slice]++] = *found;
}

static void scatter_in_parallel(const void *context, const TallyTile *tile, TallyTeam *team) {
  const TallyScatter *plan = context;
  const TallyRect around = tally_rect_grown(tile->cells, plan->reach);
  const size_t pixels = tally_rect_area(tile->pixels);
  g_autofree int16_t *blurs = g_new0(int16_t, plan->lens ? 2 * pixels : 1);
  g_autofree TallyListed *sources = g_new(TallyListed, tally_rect_area(around) * plan->layers);
  g_autofree TallySourceRow *rows = g_new0(TallySourceRow, around.height);
  TallyScatterWork work = {
      plan, tally_tile_frame(tile), around, blurs + (plan->lens ? pixels : 0), blurs, sources,
      rows};
  if (plan->lens) {
    tally_parallel_for(team, tile->pixels.height, read_blurs, &work);
    tally_parallel_for(team, tile->pixels.height, snap_blurs, &work);
  }
  tally_parallel_for(team, around.height, list_sources, &work);
  tally_parallel_for(team, tally_divide_up(tile->cells.height, TALLY_SCATTER_ROWS),
                     tally_simd()->scatter_band, &work);
}

gboolean tally_run_scatter(TallyJob *job, const TallyScatterPlan *plan, TallySource *const maps[3],
                           GError **error) {
  const TallyScatter *scatter = &plan->scatter;
  const double taps = (double)plan->taps->len / plan->stamps->len * scatter->planes;
  TallyPictureCollector collector;
  const TallyStage stage = {
      .name = "scatter",
      .plan = plan,
      .inputs = {job->source, maps[0], maps[1], maps[2]},
      .area = job->region,
      .step = 1,
      .halo = scatter->reach + scatter->search_reach + scatter->snap_reach,
      .result = {0, tally_pixel_size(&job->source->info), 0},
      .device_scratch = {0, sizeof(int64_t) * scatter->channels + sizeof(TallyExposure),
                         2 * sizeof(int16_t) + (sizeof(TallyEmitter) + 1) * scatter->layers},
      .cpu_scratch = {0, 0, 2 * sizeof(int16_t) + sizeof(TallyListed) * scatter->layers},
      .cpu_nanoseconds_per_cell =
          40 + 2.5 * taps * (scatter->threshold > 0 ? 0.25 : 1) + 100 * (scatter->layers - 1),
      .reference = tally_scatter_reference,
      .tuned = scatter_in_parallel,
      .collect = tally_collect_picture,
      .collector = &collector,
  };
  return tally_open_picture(job, &scatter->coding, 1, &collector, error) &&
         tally_job_run_stage(job, &stage, error);
}
