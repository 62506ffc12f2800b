#include "common/lens/cpu.h"

#include "common/base/arena.h"
#include "common/engine/cpu.h"
#include "common/lens/loops.h"
#include "common/lens/plan.h"
#include "common/light/small-lights.h"

static void find_floors(void *context, int block_row, TallyWorker *worker G_GNUC_UNUSED) {
  const TallyLensWork *work = context;
  for (int column = 0; column < tally_blur_blocks(work->blurs.rect).width; column++)
    tally_set_blur_floor(&work->blurs, work->plan->lowest_blur, column, block_row);
}

static size_t lay_out(TallyBlurs *blurs, void *memory) {
  const size_t pixels = tally_rect_area(blurs->rect),
               blocks = tally_rect_area(tally_blur_blocks(blurs->rect));
  TallyArena arena = {memory, 0};
  blurs->raw = tally_arena_take(&arena, pixels, sizeof(int16_t));
  blurs->snapped = tally_arena_take(&arena, pixels, sizeof(int16_t));
  blurs->ranges = tally_arena_take(&arena, blocks, sizeof(TallyBlurRange));
  blurs->floors = tally_arena_take(&arena, blocks, sizeof(int16_t));
  return arena.used;
}

static const TallyLensLoops *lens_loops(void) {
  return TALLY_LOOPS(tally_lens_baseline, tally_lens_avx2);
}

static size_t lights_size(const TallyLensPlan *plan, const TallyTile *tile) {
  return tally_light_count_bytes(plan->lens.light_size) * tally_rect_area(tile->pixels);
}

void tally_lens_by_convolving(const void *context, const TallyTile *tile, TallyTeam *team) {
  const TallyLensPlan *plan = context;
  TallyLensWork work = {&plan->lens, tally_lens_frame(tile), .stamps = plan->table.stamping.stamps,
                        .even_coverage = plan->even_coverage};
  const size_t sums_size = tally_convolution_scratch(&plan->convolution, tile->cells);
  char *scratch = tally_team_scratch(team, sums_size + lights_size(plan, tile));
  if (!scratch)
    return;
  work.frame.light_shares =
      tally_find_light_shares(tally_lens_light_count(&plan->lens, tile), scratch + sums_size, team);
  tally_convolve_tile(&plan->convolution, tile->cells, &lens_loops()->convolution_steps, &work,
                      scratch, team);
}

void tally_lens_by_scattering(const void *context, const TallyTile *tile, TallyTeam *team) {
  const TallyLensPlan *plan = context;
  const TallyLensLoops *loops = lens_loops();
  TallyLensWork work = {&plan->lens, tally_lens_frame(tile), .blurs.rect = tile->pixels};
  const size_t blurs_size = lay_out(&work.blurs, NULL),
               scatter_size = tally_scatter_scratch(&plan->table.stamping, tile->cells);
  char *scratch = tally_team_scratch(team, blurs_size + scatter_size + lights_size(plan, tile));
  if (!scratch)
    return;
  lay_out(&work.blurs, scratch);
  work.frame.light_shares = tally_find_light_shares(tally_lens_light_count(&plan->lens, tile),
                                                    scratch + blurs_size + scatter_size, team);
  const int block_rows = tally_blur_blocks(tile->pixels).height;
  if (tally_parallel_for(team, tile->pixels.height, loops->read_blurs, &work) &&
      tally_parallel_for(team, block_rows, loops->snap_blurs, &work) &&
      tally_parallel_for(team, block_rows, find_floors, &work))
    tally_scatter_tile(&plan->table, tile->cells, &loops->scatter_steps, &work,
                       scratch + blurs_size, team);
}

void tally_sharpness_tuned(const void *context, const TallyTile *tile, TallyTeam *team) {
  const TallyLensPlan *plan = context;
  TallyLensWork work = {.plan = &plan->lens, .frame = tally_lens_frame(tile)};
  tally_parallel_for(team, tile->cells.height, lens_loops()->find_sharpness, &work);
}
