#include "common/splat/cpu.h"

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

void tally_splat_by_gathering(const void *context, const TallyTile *tile, TallyTeam *team) {
  const TallySplatPlan *plan = context;
  TallySplatWork work = {plan, tally_splat_frame(tile)};
  if (plan->splat.light_size.reach > 0) {
    void *scratch = tally_team_scratch(team, lights_size(plan, tile));
    if (!scratch)
      return;
    work.frame.light_shares =
        tally_find_light_shares(tally_splat_light_count(&plan->splat, tile), scratch, team);
  }
  tally_parallel_for(
      team, tally_block_count(tile->cells, TALLY_GATHER_COLUMNS, plan->gather.block_height),
      loops()->gather_block, &work);
}

void tally_splat_in_two_passes(const void *context, const TallyTile *tile, TallyTeam *team) {
  const TallySplatPlan *plan = context;
  const int rows = tile->cells.height + 2 * plan->gaussian.reach;
  const size_t count =
      tally_strip_count(tile->cells.width, tally_coding_bands(&plan->splat.coding)) *
      TALLY_STRIP_SAMPLES * rows;
  TallyGaussianWork work = {
      plan, tally_splat_frame(tile),
      tally_team_scratch(team, sizeof(int64_t) * count + lights_size(plan, tile))};
  if (!work.strips)
    return;
  work.frame.light_shares = tally_find_light_shares(tally_splat_light_count(&plan->splat, tile),
                                                    work.strips + count, team);
  if (tally_parallel_for(team, rows, loops()->sum_gaussian_row, &work))
    tally_parallel_for(team,
                       tally_block_count(tile->cells, TALLY_GAUSSIAN_BLOCK, TALLY_GAUSSIAN_BLOCK),
                       loops()->sum_gaussian_columns, &work);
}
