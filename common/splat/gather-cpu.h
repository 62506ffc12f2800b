/* One stamp on dense light, on CPU threads.
 *
 * A block keeps running sums along its rows of the integers that stamping would add. A cell is then
 * those sums under the stamp's taps, and taps of one size share a multiplication. */
#pragma once

#include "common/engine/stage.h"
#include "common/stamps/stamps.h"

enum {
  TALLY_CPU_GATHER_REACH = 128, /* beyond it, a block would be mostly halo */
  TALLY_GATHER_COLUMNS = 256,
  TALLY_GATHER_RUN = 4, /* cells that are summed together */
};

/* Offsets up to `added_end` are added, and those from there to `end` taken away. */
typedef struct {
  int32_t weight;
  int plane, added_end, end;
} TallyTapGroup;

typedef struct {
  const TallyScatter *plan;
  TallyFrame frame;
  int block_height, pitch;
  const TallyTapGroup *groups;
  int group_count;
  const int32_t *offsets;
} TallyGatherWork;

size_t tally_gather_worker_scratch(const TallyScatter *plan);
void tally_gather_tuned(const void *context, const TallyTile *tile, TallyTeam *team);
