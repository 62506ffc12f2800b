#include "common/stamps/scatter-cpu.h"

#include "common/base/arena.h"
#include "common/engine/cpu.h"
#include "common/stamps/scatter-stage.h"

enum { TASKS_PER_THREAD = 8 };

static void find_floors(void *context, int block_row, TallyWorker *worker G_GNUC_UNUSED) {
  const TallyScatterWork *work = context;
  for (int column = 0; column < tally_blur_blocks(work->blurs.rect).width; column++)
    tally_set_blur_floor(&work->blurs, work->plan->lowest_blur, column, block_row);
}

static void place_taps(void *context, int index, TallyWorker *worker G_GNUC_UNUSED) {
  const TallyScatterWork *work = context;
  const TallyScatter *plan = work->plan;
  const TallyStamp *stamp = &plan->stamps[index];
  const int32_t *rows = plan->row_starts + stamp->rows;
  for (int i = rows[0]; i < rows[2 * stamp->reach + 1]; i++) {
    const TallyTap tap = plan->taps[i];
    work->taps[i] = (TallyPlacedTap){tally_tap_offset(tap.dx, tap.dy), tap.weight};
  }
}

static size_t lay_out(TallyScatterWork *work, const TallyScatterPlan *whole, void *memory) {
  const TallyScatter *plan = work->plan;
  const size_t taps = whole->taps->len,
               pixels = plan->lens ? tally_rect_area(work->frame.pixels) : 0,
               blocks = tally_rect_area(tally_blur_blocks(work->frame.pixels));
  TallyArena arena = {memory, 0};
  work->taps = tally_arena_take(&arena, taps, sizeof *work->taps);
  work->blurs.rect = work->frame.pixels;
  work->blurs.raw = tally_arena_take(&arena, pixels, sizeof(int16_t));
  work->blurs.snapped = tally_arena_take(&arena, pixels, sizeof(int16_t));
  work->blurs.ranges = tally_arena_take(&arena, blocks, sizeof(TallyBlurRange));
  work->blurs.floors = tally_arena_take(&arena, blocks, sizeof(int16_t));
  work->rows = tally_arena_take(&arena, work->around.height, sizeof *work->rows);
  work->sources =
      tally_arena_take(&arena, tally_rect_area(work->around) * plan->layers, sizeof *work->sources);
  return arena.used;
}

size_t tally_scatter_worker_scratch(const TallyScatter *plan) {
  return (size_t)TALLY_SCATTER_ROWS * (TALLY_SCATTER_COLUMNS + 4 * plan->reach) *
         (TALLY_MAX_CHANNELS * sizeof(uint64_t) + sizeof(TallyExposure));
}

void tally_scatter_tuned(const void *context, const TallyTile *tile, TallyTeam *team) {
  const TallyScatterPlan *whole = context;
  const TallyScatter *plan = &whole->scatter;
  TallyScatterWork work = {.plan = plan,
                           .team = team,
                           .frame = tally_tile_frame(tile),
                           .around = tally_rect_grown(tile->cells, plan->reach)};
  lay_out(&work, whole, tally_team_scratch(team, lay_out(&work, whole, NULL)));
  if (plan->lens) {
    const int block_rows = tally_blur_blocks(tile->pixels).height;
    tally_parallel_for(team, tile->pixels.height,
                       TALLY_LOOPS(tally_splat_baseline, tally_splat_avx2)->read_blurs, &work);
    tally_parallel_for(team, block_rows,
                       TALLY_LOOPS(tally_splat_baseline, tally_splat_avx2)->snap_blurs, &work);
    tally_parallel_for(team, block_rows, find_floors, &work);
  }
  tally_parallel_for(team, (int)whole->stamps->len, place_taps, &work);
  tally_parallel_for(team, work.around.height,
                     TALLY_LOOPS(tally_splat_baseline, tally_splat_avx2)->list_sources, &work);

  /* Sources beside a block are stamped twice, so blocks narrow only to keep threads busy. */
  const int bands = tally_divide_up(tile->cells.height, TALLY_SCATTER_ROWS),
            wanted =
                team->threads > 1 ? tally_divide_up(TASKS_PER_THREAD * team->threads, bands) : 1;
  work.block_width = MIN(TALLY_SCATTER_COLUMNS,
                         MAX(tally_divide_up(tile->cells.width, wanted), 64 + 12 * plan->reach));
  const int across = tally_divide_up(tile->cells.width, work.block_width);
  work.block_width = tally_divide_up(tile->cells.width, across);
  tally_parallel_for(team, bands * across,
                     TALLY_LOOPS(tally_splat_baseline, tally_splat_avx2)->scatter_block, &work);
}
