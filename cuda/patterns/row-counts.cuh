// Write conflict: a launch thresholds a matrix and counts the hits in each row.
//
// `counts[y]++` from every thread of a row loses most of its updates, and slots taken from an
// atomic counter come out in a different order on every run. Here a warp counts the bits of the
// words that it packs and adds them once. A prefix sum over the rows then gives each hit its own
// place, so the list is in reading order every time.
#pragma once

#include "cuda/patterns/bit-mask.cuh"

struct RowMask {
  int width, height, pitch; // the pitch is in words
  uint32_t *bits;
  uint32_t *counts; // height + 1 zeros at first; then each row's hits; then where each row starts
};

// Step 1, for any grid: is_hit(x, y) decides each bit.
template <typename Test> TALLY_INLINE void mark_rows(const RowMask &mask, Test is_hit) {
  constexpr int RUN = 8; // words, whose loads overlap
  const int across = tally_divide_up(mask.pitch, RUN);
  for (int run = thread_in_grid() / WARP; run < across * mask.height;
       run += grid_threads() / WARP) {
    const int y = run / across, first = run % across * RUN;
    bool hits[RUN];
    TALLY_UNROLL
    for (int i = 0; i < RUN; i++) {
      const int x = (first + i) * WARP + lane_in_warp();
      hits[i] = x < mask.width && is_hit(x, y);
    }
    uint32_t count = 0;
    TALLY_UNROLL
    for (int i = 0; i < RUN; i++)
      if (first + i < mask.pitch)
        count +=
            __popc(pack_bits(hits[i], mask.bits + static_cast<size_t>(y) * mask.pitch + first + i));
    if (lane_in_warp() == 0 && count > 0)
      atomicAdd(&mask.counts[y], count);
  }
}

// Step 2, for one block with a word of shared memory for each warp. The last entry becomes the
// total.
TALLY_INLINE void start_rows(const RowMask &mask, uint32_t *shared) {
  const int warp = thread_in_block() / WARP;
  uint32_t before = 0;
  for (int first = 0; first <= mask.height; first += block_threads()) {
    const int y = first + thread_in_block();
    const uint32_t own = y < mask.height ? mask.counts[y] : 0, through = warp_prefix_sum(own);
    if (lane_in_warp() == WARP - 1)
      shared[warp] = through;
    __syncthreads();
    uint32_t start = before + through - own;
    for (int other = 0; other < block_threads() / WARP; other++) {
      start += other < warp ? shared[other] : 0;
      before += shared[other];
    }
    if (y <= mask.height)
      mask.counts[y] = start;
    __syncthreads();
  }
}

// Step 3, for any grid: calls store(place, x, y) for each hit.
template <typename Store> TALLY_INLINE void list_rows(const RowMask &mask, Store store) {
  for (int y = thread_in_grid() / WARP; y < mask.height; y += grid_threads() / WARP) {
    uint32_t start = mask.counts[y];
    for (int first = 0; first < mask.pitch; first += WARP) {
      const int word = first + lane_in_warp();
      uint32_t bits = word < mask.pitch ? mask.bits[static_cast<size_t>(y) * mask.pitch + word] : 0;
      const uint32_t through = warp_prefix_sum<uint32_t>(__popc(bits));
      for (uint32_t place = start + through - __popc(bits); bits; bits &= bits - 1)
        store(place++, word * WARP + lowest_bit(bits), y);
      start += warp_read(through, WARP - 1);
    }
  }
}
