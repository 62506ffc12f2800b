// The running sums that turn a slice's differences into light.
#pragma once

#include "cuda/kernel.cuh"
#include "cuda/stamps/arguments.h"

// Each thread's sums become those of the row up to it. `before` is the row's total so far.
TALLY_INLINE void run_along_row(int channels, uint64_t (&sums)[TALLY_MAX_CHANNELS],
                                uint64_t (&before)[TALLY_MAX_CHANNELS], uint64_t *shared) {
  constexpr int WARPS = TALLY_ROW_THREADS / WARP;
  const int warp = thread_in_block() / WARP;
  TALLY_UNROLL
  for (int i = 0; i < TALLY_MAX_CHANNELS; i++)
    if (i < channels) {
      sums[i] = warp_prefix_sum(sums[i]);
      if (lane_in_warp() == WARP - 1)
        shared[i * WARPS + warp] = sums[i];
    }
  __syncthreads();
  TALLY_UNROLL
  for (int i = 0; i < TALLY_MAX_CHANNELS; i++) {
    const uint64_t own = sums[i];
    TALLY_UNROLL
    for (int other = 0; i < channels && other < WARPS; other++) {
      sums[i] = other == warp ? own + before[i] : sums[i];
      before[i] += shared[i * WARPS + other];
    }
  }
}

// A block runs along each row, and leaves its sums zero for the next slice. expose(sums, exposure)
// takes in a cell's light, and develop(x, y, exposure) follows for the last slice.
template <typename Expose, typename Develop>
TALLY_INLINE void expose_slice(const TallyStampArguments &args, Expose expose, Develop develop) {
  const TallyRect cells = args.cells;
  const TallySliceExtent extent = args.extents[args.slice];
  const int y = static_cast<int>(blockIdx.x);
  const bool lit = y < extent.rows_from_top && y >= cells.height - extent.rows_from_bottom;
  if (!lit && args.slice > 0)
    return;
  uint64_t before[TALLY_MAX_CHANNELS] = {};
  for (int left = 0; left < cells.width; left += TALLY_ROW_THREADS) {
    const int x = left + thread_in_block();
    const size_t at = static_cast<size_t>(y) * cells.width + x;
    uint64_t sums[TALLY_MAX_CHANNELS] = {};
    TallyExposure exposure =
        args.plan.slices > 1 && x < cells.width ? args.exposures[at] : TallyExposure{};
    if (lit) {
      TALLY_UNROLL
      for (int i = 0; i < TALLY_MAX_CHANNELS; i++)
        sums[i] = i < args.plan.channels && x < cells.width
                      ? args.sums[i * tally_rect_area(cells) + at]
                      : 0;
      TALLY_UNROLL
      for (int i = 0; i < TALLY_MAX_CHANNELS; i++)
        if (sums[i] && args.slice > 0)
          args.sums[i * tally_rect_area(cells) + at] = 0;
      // Two buffers take turns, so that one barrier is enough.
      run_along_row(args.plan.channels, sums, before,
                    shared_memory<uint64_t>() +
                        (left & TALLY_ROW_THREADS) / WARP * TALLY_MAX_CHANNELS);
    }
    if (x >= cells.width)
      continue;
    expose(reinterpret_cast<const int64_t *>(sums), &exposure);
    if (args.slice == 0)
      develop(cells.x + x, cells.y + y, exposure);
    else
      args.exposures[at] = exposure;
  }
}
