// Write conflict: many sums are reduced in one kernel.
//
// Reusing one shared buffer for sum after sum lets a fast warp overwrite values that a slow one has
// yet to read, and float sums change with the order of arrival. Here the sums are integers, each
// warp adds its own in registers, and every warp and sum has its own slot.
#pragma once

#include "cuda/kernel.cuh"

// Every thread of the block calls this with its own values, and each gets the block's totals back.
// `shared` has room for COUNT values for each warp. To add up a grid, let one thread of each block
// add its totals atomically.
template <int COUNT, typename T> TALLY_INLINE void block_sums(T (&values)[COUNT], T *shared) {
  TALLY_UNROLL
  for (int i = 0; i < COUNT; i++) {
    const T through = warp_prefix_sum(values[i]);
    if (lane_in_warp() == WARP - 1)
      shared[thread_in_block() / WARP * COUNT + i] = through;
  }
  __syncthreads();
  TALLY_UNROLL
  for (int i = 0; i < COUNT; i++) {
    values[i] = 0;
    for (int warp = 0; warp < block_threads() / WARP; warp++)
      values[i] += shared[warp * COUNT + i];
  }
  __syncthreads();
}
