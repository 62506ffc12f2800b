#include "common/warp/cpu.h"

#include "common/engine/cpu.h"
#include "common/warp/frame.h"
#include "common/warp/loops.h"

enum { LEAST_BAND_ROWS = 8 };

void tally_warp_tuned(const void *plan, const TallyTile *tile, TallyTeam *team) {
  const TallyWarpLoops *loops = TALLY_LOOPS(tally_warp_baseline, tally_warp_avx2);
  TallyWarpWork work = {.plan = *(const TallyWarp *)plan, .frame = tally_warp_frame(tile)};
  if (work.plan.sideways) {
    tally_parallel_for(team, tile->cells.height, loops->warp_row, &work);
    return;
  }
  const TallyRect rect = tally_landing_rect(plan, &work.frame, tile->cells);
  void *memory = tally_team_scratch(team, tally_landing_size(plan, rect));
  if (!memory)
    return;
  work.landing = tally_lay_out_landing(plan, rect, &(TallyArena){memory, 0});
  work.band_rows = tally_max(LEAST_BAND_ROWS, tally_divide_up(rect.height, team->threads));
  /* Once the team has stopped, it skips the later loops. */
  tally_parallel_for(team, tally_divide_up(rect.height, work.band_rows), loops->land_band, &work);
  if (work.landing.occupied)
    tally_parallel_for(team, tally_landing_blocks(plan, rect).height, loops->mark_blocks, &work);
  tally_parallel_for(team, tile->cells.height, loops->show_row, &work);
}
