#include "common/splat/cpu.h"

#include "common/base/arena.h"
#include "common/engine/cpu.h"
#include "common/light/small-lights.h"
#include "common/splat/loops.h"

static const TallySplatLoops *loops(void) {
  return TALLY_LOOPS(tally_splat_baseline, tally_splat_avx2);
}

static size_t lights_size(const TallySplatPlan *plan, const TallyTile *tile) {
  return tally_light_count_bytes(plan->splat.light_size) * tally_rect_area(tile->pixels);
}

void tally_splat_by_scattering(const void *context, const TallyTile *tile, TallyTeam *team) {
  const TallySplatPlan *plan = context;
  TallySplatWork work = {plan, tally_splat_frame(tile)};
  const size_t scatter_size = tally_scatter_scratch(&plan->table.stamping, tile->cells);
  char *scratch = tally_team_scratch(team, scatter_size + lights_size(plan, tile));
  if (!scratch)
    return;
  work.frame.light_shares = tally_find_light_shares(tally_splat_light_count(&plan->splat, tile),
                                                    scratch + scatter_size, team);
  tally_scatter_tile(&plan->table, tile->cells, &loops()->steps, &work, scratch, team);
}

/* FALSE if the plan or the tile's light does not allow it. */
static gboolean convolve_directly(const TallySplatWork *given, TallyTeam *team) {
  TallyDirectWork work = {given->plan, given->frame, FALSE};
  if (!work.plan->direct.taps)
    return FALSE;
  tally_parallel_for(team,
                     tally_block_count(work.frame.cells, TALLY_DIRECT_COLUMNS, TALLY_DIRECT_ROWS),
                     loops()->convolve_directly, &work);
  return !work.too_bright;
}

void tally_splat_by_gathering(const void *context, const TallyTile *tile, TallyTeam *team) {
  const TallySplatPlan *plan = context;
  TallySplatWork work = {plan, tally_splat_frame(tile)};
  const size_t sums_size = tally_convolution_scratch(&plan->convolution, tile->cells);
  char *scratch = tally_team_scratch(team, sums_size + lights_size(plan, tile));
  if (!scratch)
    return;
  work.frame.light_shares = tally_find_light_shares(tally_splat_light_count(&plan->splat, tile),
                                                    scratch + sums_size, team);
  if (!convolve_directly(&work, team))
    tally_convolve_tile(&plan->convolution, tile->cells, &loops()->convolution_steps, &work,
                        scratch, team);
}

/* Returns where the light's shares are found. */
static void *lay_out_passes(TallyGaussianWork *work, const TallyTile *tile, TallyArena *arena) {
  const TallySplatPlan *plan = work->plan;
  const TallyRect cells = tile->cells;
  const int channels = tally_coding_bands(&plan->splat.coding);
  const size_t rows = tally_strip_count(cells.width, channels) *
                      (cells.height + 2 * tally_widest_gaussian(plan)->reach);
  work->strips = tally_arena_take(arena, rows, sizeof(int64_t) * TALLY_STRIP_SAMPLES);
  work->lit = tally_arena_take(arena, rows, sizeof(bool));
  if (plan->splat.sizes > 1)
    work->totals = tally_arena_take(
        arena, tally_block_count(cells, TALLY_GAUSSIAN_BLOCK, TALLY_GAUSSIAN_BLOCK),
        sizeof(int64_t) * channels * TALLY_GAUSSIAN_BLOCK * TALLY_GAUSSIAN_BLOCK);
  return tally_arena_take(arena, lights_size(plan, tile), 1);
}

void tally_splat_in_two_passes(const void *context, const TallyTile *tile, TallyTeam *team) {
  const TallySplatPlan *plan = context;
  const TallyRect cells = tile->cells;
  TallyGaussianWork work = {plan, .frame = tally_splat_frame(tile)};
  TallyArena arena = {NULL, 0};
  lay_out_passes(&work, tile, &arena);
  void *scratch = tally_team_scratch(team, arena.used);
  if (!scratch)
    return;
  work.frame.light_shares =
      tally_find_light_shares(tally_splat_light_count(&plan->splat, tile),
                              lay_out_passes(&work, tile, &(TallyArena){scratch, 0}), team);
  const size_t strips = tally_strip_count(cells.width, tally_coding_bands(&plan->splat.coding));
  for (int size = 0; size < plan->splat.sizes; size++) {
    work.gaussian = &plan->gaussians[size];
    const int rows = cells.height + 2 * work.gaussian->reach;
    memset(work.lit, false, strips * rows);
    if (!tally_parallel_for(team, rows, loops()->sum_gaussian_row, &work) ||
        !tally_parallel_for(team,
                            tally_block_count(cells, TALLY_GAUSSIAN_BLOCK, TALLY_GAUSSIAN_BLOCK),
                            loops()->sum_gaussian_columns, &work))
      return;
  }
}
