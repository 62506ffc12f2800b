// Running sums along a row, a block's width at a time.
#pragma once

#include "cuda/kernel.cuh"
#include "cuda/stamps/arguments.h"

// All of a block's threads call this. Each one's sums become those of the row up to it, unless its
// warp is not `wanted`, when they must be zero. `before` is the row's total so far, or null for
// zero, and the last warp puts the new one in `after`.
TALLY_INLINE void run_along_row(int channels, bool wanted, uint64_t (&sums)[TALLY_MAX_CHANNELS],
                                TallyChannelSums (&of_warps)[TALLY_ROW_WARPS],
                                const TallyChannelSums *before, TallyChannelSums *after) {
  const int warp = thread_in_block() / WARP;
  TALLY_UNROLL
  for (int i = 0; i < TALLY_MAX_CHANNELS; i++) {
    if (wanted && i < channels)
      sums[i] = warp_prefix_sum(sums[i]);
    if (lane_in_warp() == WARP - 1)
      of_warps[warp].of[i] = sums[i];
  }
  __syncthreads();
  if (!wanted)
    return;
  // A lane for each channel adds up what lies before the warp.
  const int channel = tally_min(lane_in_warp(), channels - 1);
  uint64_t total = before ? before->of[channel] : 0;
  for (int other = 0; other < warp; other++)
    total += of_warps[other].of[channel];
  if (warp == TALLY_ROW_WARPS - 1 && lane_in_warp() < channels)
    after->of[channel] = total + of_warps[warp].of[channel];
  TALLY_UNROLL
  for (int i = 0; i < TALLY_MAX_CHANNELS; i++)
    if (i < channels)
      sums[i] += warp_read(total, i);
}
