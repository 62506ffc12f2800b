#include "common/resample/cpu.h"

#include "common/engine/cpu.h"
#include "common/resample/loops.h"
#include "common/resample/plan.h"

void tally_resample_tuned(const void *plan, const TallyTile *tile, TallyTeam *team) {
  const TallyResampleLoops *loops = TALLY_LOOPS(tally_resample_baseline, tally_resample_avx2);
  TallyResampleWork *work = tally_team_scratch(team, sizeof *work);
  if (!work)
    return;
  work->tile = tally_resampled_tile(plan, tile);
  for (int position = 0; position < TALLY_POSITION_UNIT; position++)
    for (int tap = 0; tap < TALLY_CUBIC_TAPS; tap++)
      work->weights[position][tap] = tally_cubic(tally_offset_to(tap - 1, position));
  tally_parallel_for(team,
                     tally_block_count(tile->cells, TALLY_RESAMPLED_WIDTH, TALLY_RESAMPLED_HEIGHT),
                     loops->resample_block, work);
}
