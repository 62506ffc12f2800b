// Write conflict: threads add into their neighbourhoods, across block and image borders.
//
// `sums[y + dy][x + dx] += value` loses updates wherever neighbourhoods overlap, __syncthreads()
// cannot order different blocks, and float atomics give other bits on every run. Here values are
// integers, added by global atomics that need no answer. Neighbouring lanes stamp neighbouring
// pixels, so their atomics fall in the same cache lines. Every address is checked against the
// plane, so nothing wraps around.
#pragma once

#include "cuda/kernel.cuh"

// The sums start at zero, a plane for each channel.
struct SumPlanes {
  TallyRect rect;
  uint64_t *sums;

  // Adds weight × values[i] to the first `count` channels, if x,y is inside.
  template <int MOST>
  __device__ void add(int x, int y, int64_t weight, const uint64_t (&values)[MOST],
                      int count) const {
    if (!tally_rect_contains(rect, x, y))
      return;
    auto *cell = reinterpret_cast<unsigned long long *>(sums + tally_rect_index(rect, x, y));
    TALLY_UNROLL
    for (int i = 0; i < MOST; i++)
      if (i < count)
        atomicAdd(cell + i * tally_rect_area(rect),
                  static_cast<unsigned long long>(values[i]) * weight);
  }
};

// Every lane calls this, with a source or without. stamp(lane, first, stride) is to apply taps
// first, first + stride… of that lane's source. Where few lanes have one, the whole warp shares
// each in turn.
template <typename Stamp> TALLY_INLINE void share_sparse_stamps(bool has_source, Stamp stamp) {
  uint32_t sources = warp_ballot(has_source);
  if (__popc(sources) > WARP / 4) {
    if (has_source)
      stamp(lane_in_warp(), 0, 1);
    return;
  }
  for (; sources; sources &= sources - 1)
    stamp(lowest_bit(sources), lane_in_warp(), WARP);
}
