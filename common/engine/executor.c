/* The CPU backend: a thread computes one tile while the caller reads and writes its neighbours. */
#include "common/engine/executor.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/base/pages.h"

/* Each part starts aligned, and vector loads may read a little past its end. */
enum { PART_ALIGNMENT = 256, PART_PADDING = 64 };

typedef struct {
  TallyExecutor executor;
  const TallyStage *stage;
  gboolean reference;
  TallyTeam team;
  GThreadPool *runner; /* NULL with a single thread */
  GAsyncQueue *finished;
  void *buffers[TALLY_MAX_SLOTS];
  size_t sizes[TALLY_MAX_SLOTS];
} CpuExecutor;

size_t tally_tile_place(const TallyStage *stage, TallyTile *tile, void *buffer) {
  size_t used = 0;
  for (int i = 0; i < TALLY_MAX_INPUTS; i++) {
    if (!stage->inputs[i])
      continue;
    if (buffer)
      tile->inputs[i] = (char *)buffer + used;
    used += tally_round_up(tally_tile_input_size(stage, tile, i) + PART_PADDING, PART_ALIGNMENT);
  }
  if (buffer)
    tile->result = (char *)buffer + used;
  return used + tally_round_up(tally_tile_size(stage->result, tile), PART_ALIGNMENT);
}

static gboolean prepare(TallyExecutor *executor, int slot, TallyTile *tile, GError **error) {
  CpuExecutor *cpu = (CpuExecutor *)executor;
  const size_t size = tally_tile_place(cpu->stage, tile, NULL);
  if (size > cpu->sizes[slot]) {
    g_free(cpu->buffers[slot]);
    cpu->buffers[slot] = tally_with_huge_pages(g_try_malloc(size), size);
    cpu->sizes[slot] = cpu->buffers[slot] ? size : 0;
    if (!cpu->buffers[slot])
      return tally_fail(error, TALLY_ERROR_LIMIT,
                        _("The machine is out of memory. Lower the memory option"));
  }
  tally_tile_place(cpu->stage, tile, cpu->buffers[slot]);
  return TRUE;
}

static void compute(void *tile, void *executor) {
  CpuExecutor *cpu = executor;
  const gint64 start = g_get_monotonic_time();
  if (cpu->reference)
    cpu->stage->reference(cpu->stage->plan, tile);
  else if (cpu->stage->tuned)
    cpu->stage->tuned(cpu->stage->plan, tile, &cpu->team);
  const double seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
  g_async_queue_push(cpu->finished, g_memdup2(&seconds, sizeof seconds));
}

static gboolean submit(TallyExecutor *executor, int slot G_GNUC_UNUSED, const TallyTile *tile,
                       GError **error) {
  CpuExecutor *cpu = (CpuExecutor *)executor;
  if (cpu->runner)
    return g_thread_pool_push(cpu->runner, (void *)tile, error);
  compute((void *)tile, cpu);
  return TRUE;
}

static gboolean wait_for_tile(TallyExecutor *executor, int slot G_GNUC_UNUSED,
                              GError **error G_GNUC_UNUSED) {
  g_autofree double *seconds = g_async_queue_pop(((CpuExecutor *)executor)->finished);
  executor->kernel_seconds += *seconds;
  return TRUE;
}

static void close_executor(TallyExecutor *executor) {
  CpuExecutor *cpu = (CpuExecutor *)executor;
  if (cpu->runner)
    g_thread_pool_free(cpu->runner, TRUE, TRUE);
  g_async_queue_unref(cpu->finished);
  tally_team_clear(&cpu->team);
  for (int slot = 0; slot < TALLY_MAX_SLOTS; slot++)
    g_free(cpu->buffers[slot]);
  g_free(cpu);
}

TallyExecutor *tally_cpu_executor_new(const TallyStage *stage, int threads, gboolean reference,
                                      const int *cancelled) {
  CpuExecutor *cpu = g_new0(CpuExecutor, 1);
  cpu->executor = (TallyExecutor){threads > 1 ? 2 : 1, TRUE,          "CPU", 0, prepare, submit,
                                  wait_for_tile,       close_executor};
  cpu->stage = stage;
  cpu->reference = reference && stage->reference;
  cpu->finished = g_async_queue_new_full(g_free);
  tally_team_init(&cpu->team, threads, cancelled);
  if (threads > 1)
    cpu->runner = g_thread_pool_new(compute, cpu, 1, FALSE, NULL);
  return &cpu->executor;
}
