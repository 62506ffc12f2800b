/* Feeds a stage's tiles to a backend, and changes backend when device=auto calls for it. */
#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/engine/job.h"
#include "common/engine/tiling.h"
#include "common/options/shared-params.h"

/* Below this, launching and copying cost more than a GPU that has started can save. */
#define LEAST_GPU_SECONDS 0.002
/* Waking a thread for less than this takes longer than it saves. */
#define LEAST_THREAD_NANOSECONDS 1e5

typedef struct {
  TallyJob *job;
  const TallyStage *stage;
  TallyTiling tiling;
  TallyTile tiles[TALLY_MAX_SLOTS];
  gboolean delivered_in_place[TALLY_MAX_SLOTS];
  TallyRect last_delivered; /* a new backend resumes from here, so no cell counts twice */
  size_t cells_left;
  gboolean wants_gpu;
} StageRun;

static gboolean start_tile(StageRun *run, TallyExecutor *executor, int slot, GError **error) {
  TallyTile *tile = &run->tiles[slot];
  if (!tally_job_check_cancelled(run->job, error) ||
      !executor->prepare(executor, slot, tile, error))
    return FALSE;
  for (int i = 0; i < TALLY_MAX_INPUTS; i++) {
    TallySource *source = run->stage->inputs[i];
    if (source && source->pixels && executor->in_place && tile->pixels.width == source->info.width)
      tile->inputs[i] = (const char *)source->pixels +
                        tally_pixel_size(&source->info) * tile->pixels.width * tile->pixels.y;
    else if (source && !source->gpu_reader &&
             !source->read(source, tile->pixels, (void *)tile->inputs[i], error))
      return FALSE;
  }
  run->delivered_in_place[slot] = executor->in_place && tally_tile_aim_at_sink(run->stage, tile);
  return executor->submit(executor, slot, tile, error);
}

static gboolean write_tile(const StageRun *run, int slot, GError **error) {
  TallySink *sink = run->stage->output.sink;
  if (!sink || sink->on_gpu || run->delivered_in_place[slot])
    return TRUE;
  const TallyBlock block = tally_tile_block(run->stage, &run->tiles[slot]);
  return sink->write(sink, &block, error);
}

static gboolean deliver_tile(StageRun *run, TallyExecutor *executor, int slot, GError **error) {
  const TallyJob *job = run->job;
  const TallyStage *stage = run->stage;
  if (!executor->wait(executor, slot, error) || !tally_job_check_cancelled(job, error) ||
      !write_tile(run, slot, error) ||
      (stage->collect && !stage->collect(stage->collector, &run->tiles[slot], error)))
    return FALSE;
  run->last_delivered = run->tiles[slot].cells;
  run->cells_left -= tally_rect_area(run->last_delivered);
  const double done = 1 - (double)run->cells_left / (double)tally_rect_area(stage->area);
  if (job->front.progress)
    job->front.progress(job->front.context,
                        job->progress_from + done * (job->progress_to - job->progress_from));
  return TRUE;
}

static gboolean pump_tiles(StageRun *run, TallyExecutor *executor, gboolean until_gpu,
                           GError **error) {
  TallyTile next = tally_tiling_next(&run->tiling, run->last_delivered);
  for (gint64 started = 0, delivered = 0;;) {
    const gboolean more =
        tally_rect_area(next.cells) > 0 && !(until_gpu && tally_engine_gpu_ready(run->job->engine));
    if (more && started - delivered < executor->slots) {
      const int slot = (int)(started++ % executor->slots);
      run->tiles[slot] = next;
      next = tally_tiling_next(&run->tiling, next.cells);
      if (!start_tile(run, executor, slot, error))
        return FALSE;
    } else if (started == delivered) {
      return TRUE;
    } else if (!deliver_tile(run, executor, (int)(delivered++ % executor->slots), error)) {
      return FALSE;
    }
  }
}

static void add_timing(TallyJob *job, const char *stage, const TallyExecutor *executor,
                       double seconds) {
  guint i = 0;
  const TallyTiming *timings = (const TallyTiming *)job->timings->data;
  while (i < job->timings->len && !(g_str_equal(timings[i].stage, stage) &&
                                    g_str_equal(timings[i].device, executor->device)))
    i++;
  if (i == job->timings->len)
    g_array_append_vals(job->timings, &(TallyTiming){stage, g_strdup(executor->device), 0, 0}, 1);
  g_array_index(job->timings, TallyTiming, i).seconds += seconds;
  g_array_index(job->timings, TallyTiming, i).kernel_seconds += executor->kernel_seconds;
}

static gboolean run_and_close(StageRun *run, TallyExecutor *executor, gboolean until_gpu,
                              GError **error) {
  const gint64 start = g_get_monotonic_time();
  const size_t before = run->cells_left;
  const gboolean ok = pump_tiles(run, executor, until_gpu, error);
  if (run->cells_left < before)
    add_timing(run->job, run->stage->name, executor,
               (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC);
  executor->close(executor);
  return ok;
}

static gboolean is_one_tile(const StageRun *run) {
  return (size_t)run->tiling.width * run->tiling.height >= run->cells_left;
}

static gboolean run_on_cpu(StageRun *run, GError **error) {
  const TallyJob *job = run->job;
  TallyExecutor *cpu = tally_cpu_executor_new(run->stage, run->tiling.threads, !is_one_tile(run),
                                              job->overrides.reference, job->front.cancelled);
  return run_and_close(run, cpu, run->wants_gpu, error);
}

/* Worth doing before any wait for the GPU to start. */
static gboolean touch_inputs(const TallyStage *stage, GError **error) {
  for (int i = 0; i < TALLY_MAX_INPUTS; i++)
    if (stage->inputs[i] && !tally_source_touch(stage->inputs[i], error))
      return FALSE;
  return TRUE;
}

/* A card that is short of memory gets smaller tiles. Even one tile is worth a second try, since a
 * failure frees what earlier work left behind. */
static gboolean run_on_gpu(StageRun *run, const TallyGpuTarget *target, GError **error) {
  TallyAccelerator *accelerator = tally_engine_accelerator(run->job->engine);
  for (gboolean first_try = TRUE;; first_try = FALSE) {
    g_autoptr(GError) problem = NULL;
    TallyExecutor *gpu = accelerator->open(accelerator, target, run->stage, &problem);
    if (gpu && run_and_close(run, gpu, FALSE, &problem))
      return TRUE;
    const gboolean full = tally_error_is_full_gpu(problem);
    if (full && (tally_tiling_shrink(&run->tiling) || first_try))
      continue;
    /* An idle context takes hundreds of megabytes, which another process may be waiting for. */
    if (full)
      accelerator->vacate(accelerator, target->ordinal);
    g_propagate_error(error, g_steal_pointer(&problem));
    return FALSE;
  }
}

/* With no CPU to turn to, a full card is waited for. */
static gboolean insist_on_gpu(StageRun *run, const TallyGpuTarget *target, GError **error) {
  TallyEngine *engine = run->job->engine;
  const TallyTiling planned = run->tiling;
  g_autoptr(GError) problem = NULL;
  while (!run_on_gpu(run, target, &problem)) {
    if (!tally_error_is_full_gpu(problem) || !tally_engine_await_room(engine)) {
      g_propagate_error(error, g_steal_pointer(&problem));
      return FALSE;
    }
    g_clear_error(&problem);
    tally_scope_poll();
    if (!tally_job_check_cancelled(run->job, error))
      return FALSE;
    run->tiling = planned;
  }
  tally_engine_found_room(engine);
  return TRUE;
}

static void tell_of_failure(const TallyJob *job) {
  g_autofree char *cause = tally_engine_take_failure(job->engine);
  if (cause && job->front.notice) {
    g_autofree char *message = g_strdup_printf(_("Continuing on the CPU. %s"), cause);
    job->front.notice(job->front.context, message);
  }
}

/* The CPU works until the GPU is ready, and takes over again if that fails. */
static gboolean run_automatically(StageRun *run, GError **error) {
  TallyEngine *engine = run->job->engine;
  const double seconds = (double)tally_rect_area(run->stage->area) *
                         run->stage->cpu_nanoseconds_per_cell / 1e9 / run->tiling.threads;
  run->wants_gpu = seconds > LEAST_GPU_SECONDS || run->job->overrides.small_work_on_gpu;
  const gboolean worth_a_start = run->wants_gpu && tally_engine_expect(engine, seconds);
  /* One tile cannot change device midway. */
  if (worth_a_start && is_one_tile(run)) {
    if (!touch_inputs(run->stage, error))
      return FALSE;
    tally_engine_await_gpu(engine);
  }
  while (run->cells_left > 0) {
    g_autoptr(GError) problem = NULL;
    if (!run->wants_gpu || !tally_engine_gpu_ready(engine)) {
      if (!run_on_cpu(run, error))
        return FALSE;
    } else if (run_on_gpu(run, &(TallyGpuTarget){0}, &problem)) {
      tally_engine_gpu_worked(engine);
    } else {
      if (!tally_error_is_gpu_failure(problem) &&
          !g_error_matches(problem, TALLY_ERROR, TALLY_ERROR_NO_DEVICE)) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return FALSE;
      }
      tally_engine_give_up(engine, problem);
    }
    tell_of_failure(run->job);
  }
  return TRUE;
}

static int threads_for(const TallyJob *job, const TallyStage *stage) {
  const double work = (double)tally_rect_area(stage->area) * stage->cpu_nanoseconds_per_cell;
  if (work == 0 || !tally_options_is_auto(job->options, &tally_param_threads))
    return tally_job_threads(job);
  return (int)MIN(1 + work / LEAST_THREAD_NANOSECONDS, tally_job_threads(job));
}

gboolean tally_job_run_stage(TallyJob *job, const TallyStage *stage, GError **error) {
  StageRun run = {.job = job, .stage = stage, .cells_left = tally_rect_area(stage->area)};
  if (run.cells_left == 0)
    return TRUE;
  if (!tally_tiling_plan(&run.tiling, stage, tally_job_memory(job), threads_for(job, stage), error))
    return FALSE;
  if (job->overrides.tile_width && !stage->whole)
    tally_tiling_force(&run.tiling, job->overrides.tile_width, job->overrides.tile_height);

  /* The caller is the one who fills the card, so there is no room to wait for. */
  if (tally_stage_is_on_gpu(stage) || (job->arrays.has_stream && stage->reference))
    return run_on_gpu(&run, &job->arrays, error);
  const TallyDeviceChoice device = tally_device_chosen(job->options);
  if (device.kind == TALLY_DEVICE_CPU || !stage->reference)
    return run_on_cpu(&run, error);
  if (device.kind == TALLY_DEVICE_CUDA)
    return touch_inputs(stage, error) &&
           insist_on_gpu(&run, &(TallyGpuTarget){.ordinal = device.ordinal}, error);
  return run_automatically(&run, error);
}

gboolean tally_job_run_survey(TallyJob *job, const TallyStage *stage, GError **error) {
  const double from = job->progress_from, to = job->progress_to;
  tally_job_set_progress_span(job, from, from);
  const gboolean ok = tally_job_run_stage(job, stage, error);
  tally_job_set_progress_span(job, from, to);
  return ok;
}
