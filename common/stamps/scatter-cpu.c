#include "common/stamps/scatter-cpu.h"

#include "common/base/arena.h"
#include "common/engine/cpu.h"
#include "common/stamps/loops.h"

enum { TASKS_PER_THREAD = 8 };

TallyStage tally_scatter_stage(const TallyStamping *plan) {
  return (TallyStage){
      .device_scratch = {.per_cell = sizeof(int64_t) * plan->channels + sizeof(TallyExposure),
                         .per_pixel = (sizeof(TallyEmitter) + 1) * plan->layers},
      .cpu_scratch = {.per_pixel = sizeof(TallyListedSource) * plan->layers},
      .worker_scratch = (size_t)TALLY_SCATTER_ROWS * (TALLY_SCATTER_COLUMNS + 4 * plan->reach) *
                        (TALLY_MAX_CHANNELS * sizeof(uint64_t) + sizeof(TallyExposure))};
}

static size_t lay_out(TallyScatterWork *work, void *memory) {
  TallyArena arena = {memory, 0};
  work->around = tally_rect_grown(work->cells, work->plan->reach);
  work->rows = tally_arena_take(&arena, work->around.height, sizeof *work->rows);
  work->sources = tally_arena_take(&arena, tally_rect_area(work->around) * work->plan->layers,
                                   sizeof *work->sources);
  return arena.used;
}

size_t tally_scatter_scratch(const TallyStamping *plan, TallyRect cells) {
  return lay_out(&(TallyScatterWork){.plan = plan, .cells = cells}, NULL);
}

void tally_scatter_tile(const TallyStampTable *table, TallyRect cells,
                        const TallyScatterSteps *steps, const void *context, void *scratch,
                        TallyTeam *team) {
  const TallyStamping *plan = &table->stamping;
  TallyScatterWork work = {.plan = plan,
                           .taps = table->placed_taps,
                           .steps = steps,
                           .context = context,
                           .cells = cells,
                           .team = team};
  lay_out(&work, scratch);
  if (!tally_parallel_for(team, work.around.height, steps->list_sources, &work))
    return;

  /* Sources beside a block are stamped twice, so blocks narrow only to keep threads busy. */
  const int bands = tally_divide_up(cells.height, TALLY_SCATTER_ROWS),
            wanted =
                team->threads > 1 ? tally_divide_up(TASKS_PER_THREAD * team->threads, bands) : 1;
  work.block_width =
      MIN(TALLY_SCATTER_COLUMNS, MAX(tally_divide_up(cells.width, wanted), 64 + 12 * plan->reach));
  const int across = tally_divide_up(cells.width, work.block_width);
  work.block_width = tally_divide_up(cells.width, across);
  tally_parallel_for(team, bands * across,
                     TALLY_LOOPS(tally_stamps_baseline, tally_stamps_avx2)->scatter_block, &work);
}
