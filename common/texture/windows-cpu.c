#include "common/texture/windows-cpu.h"

#include "common/base/arena.h"
#include "common/engine/cpu.h"

enum { BLOCK_BYTES = 16 << 20, TASKS_PER_THREAD = 12 };

static size_t lay_out(TallyTextureBlock *block, const TallyWindowPlan *plan, TallyRect cells,
                      void *memory) {
  const TallyWindowShape *shape = &plan->shape;
  const size_t taps = MAX(plan->most_taps, 1);
  size_t counters = 0;
  for (int i = 0; i < plan->pass_count; i++) {
    const TallyHistogramPass *pass = &plan->passes[i];
    counters =
        MAX(counters, (size_t)pass->bins + 1 + (pass->increments ? 0 : 2 * pass->counter_limit));
  }
  TallyArena arena = {memory, 0};
  block->cells = cells;
  block->pitch = (int)tally_round_up(cells.width, TALLY_BLOCK_COLUMNS);
  cells.width = block->pitch;
  block->plane = tally_pixels_around(cells, shape->step, shape->window / 2);
  block->levels = tally_arena_take(&arena, tally_rect_area(block->plane), sizeof(uint16_t));
  block->bins = tally_arena_take(&arena, tally_rect_area(block->plane) * taps * shape->group_size,
                                 sizeof(uint16_t));
  block->words = tally_arena_take(
      &arena, tally_rect_area(cells) * shape->groups * plan->layout.words, sizeof(uint64_t));
  block->columns = tally_arena_take(&arena, block->plane.width, 2 * sizeof(uint64_t));
  block->counters = tally_arena_take(&arena, counters * TALLY_BLOCK_COLUMNS, sizeof(uint32_t));
  block->row = tally_arena_take(&arena, (size_t)block->pitch * tally_window_bands(&plan->layout),
                                sizeof(float));
  return arena.used;
}

static size_t block_size(const TallyWindowPlan *plan, TallyRect cells) {
  TallyTextureBlock block;
  return lay_out(&block, plan, cells, NULL);
}

/* Each block fills its first window from nothing, so larger windows want larger blocks. */
static TallyRect largest_block(const TallyWindowPlan *plan) {
  const int window = plan->shape.window, step = plan->shape.step;
  TallyRect cells = {0, 0,
                     (int)tally_round_up(tally_divide_up(MAX(TALLY_BLOCK_SIDE, window), step),
                                         TALLY_BLOCK_COLUMNS),
                     tally_divide_up(MAX(TALLY_BLOCK_SIDE / 4, 6 * window), step)};
  while (cells.height > 1 && block_size(plan, cells) > BLOCK_BYTES)
    cells.height /= 2;
  return cells;
}

size_t tally_windows_worker_scratch(const TallyWindowPlan *plan) {
  return block_size(plan, largest_block(plan));
}

double tally_windows_nanoseconds_per_cell(const TallyWindowPlan *plan) {
  const TallyWindowShape *shape = &plan->shape;
  const double directions = shape->groups * shape->group_size,
               pixels = (double)shape->step * shape->step;
  double time = pixels * (2 + directions * plan->plain_words) +
                shape->groups * (3 + 0.7 * plan->layout.feature_count);
  for (int i = 0; i < plan->pass_count; i++)
    time += directions * plan->passes[i].taps * shape->window * MIN(shape->step, shape->window) *
            (plan->passes[i].increments ? 1.2 : 3);
  return time;
}

gboolean tally_texture_block_init(TallyTextureBlock *block, const TallyTextureWork *work, int task,
                                  TallyWorker *worker) {
  const TallyRect cells =
      tally_block_of(work->tile->cells, work->block_width, work->block_height, task);
  void *memory = tally_worker_scratch(worker, block_size(work->plan, cells));
  lay_out(block, work->plan, cells, memory);
  return memory != NULL;
}

void tally_windows_tuned(const void *plan, const TallyTile *tile, TallyTeam *team) {
  const TallyRect largest = largest_block(plan);
  const int down = tally_divide_up(tile->cells.height, largest.height);
  TallyTextureWork work = {plan, tile, largest.width, tally_divide_up(tile->cells.height, down)};
  while (team->threads > 1 && work.block_width >= 8 * TALLY_BLOCK_COLUMNS &&
         tally_divide_up(tile->cells.width, work.block_width) * down <
             TASKS_PER_THREAD * team->threads)
    work.block_width = (int)tally_round_up(work.block_width / 2, TALLY_BLOCK_COLUMNS);
  memset(tile->summary, 0, sizeof(TallyLevelCounts));
  tally_parallel_for(team, tally_block_count(tile->cells, work.block_width, work.block_height),
                     TALLY_LOOPS(tally_texture_baseline, tally_texture_avx2)->texture_block, &work);
}
