#include "common/splat/cpu.h"

#include "common/engine/cpu.h"
#include "common/splat/loops.h"

static const TallySplatLoops *loops(void) {
  return TALLY_LOOPS(tally_splat_baseline, tally_splat_avx2);
}

void tally_splat_by_scattering(const void *context, const TallyTile *tile, TallyTeam *team) {
  const TallySplatPlan *plan = context;
  const TallySplatWork work = {plan, tally_splat_frame(tile)};
  void *scratch =
      tally_team_scratch(team, tally_scatter_scratch(&plan->table.stamping, tile->cells));
  if (scratch)
    tally_scatter_tile(&plan->table, tile->cells, &loops()->steps, &work, scratch, team);
}

void tally_splat_by_gathering(const void *context, const TallyTile *tile, TallyTeam *team) {
  const TallySplatPlan *plan = context;
  TallySplatWork work = {plan, tally_splat_frame(tile)};
  tally_parallel_for(
      team, tally_block_count(tile->cells, TALLY_GATHER_COLUMNS, plan->gather.block_height),
      loops()->gather_block, &work);
}
