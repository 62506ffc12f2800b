/* Tables for one stamp on dense light, which is a convolution.
 *
 * On the CPU, a block keeps running sums along its rows of the integers that stamping would add. A
 * cell is then those sums under the stamp's taps, and taps of one size share a multiplication. */
#pragma once

#include "common/base/memory.h"
#include "common/splat/emission.h"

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
  int block_height, pitch; /* of the running sums */
  size_t block_size;       /* in bytes */
  TallyTapGroup *groups;
  int group_count;
  int32_t *offsets;
} TallyGather;

/* For the CPU. */
gboolean tally_gather_init(TallyGather *gather, const TallyStamping *plan, GError **error);
void tally_gather_clear(TallyGather *gather);

/* For a GPU, and up to TALLY_GATHER_REACH: TALLY_GATHER_SIDE² weights for each channel, centred. */
int32_t *tally_gather_weights_new(const TallyStamping *plan, GError **error);
