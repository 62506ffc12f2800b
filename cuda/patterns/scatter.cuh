// Write conflict: threads add into their neighbourhoods, across block and image borders.
//
// `sums[y + dy][x + dx] += value` loses updates wherever neighbourhoods overlap, __syncthreads()
// cannot order different blocks, and float atomics give other bits on every run. Here values are
// integers, added by global atomics that need no answer. Neighbouring lanes stamp neighbouring
// pixels, so their atomics fall in the same cache lines. Every address is checked against the
// plane, so nothing wraps around. Where a block's stamps overlap much, it first adds them up in
// shared memory, whose atomics are several times faster.
#pragma once

#include "cuda/kernel.cuh"

// Shared atomics are 32 bits wide, so the thread whose addition wraps a low word carries.
TALLY_INLINE void add_by_halves(uint32_t *low, uint32_t *high, uint64_t value) {
  const auto part = static_cast<uint32_t>(value);
  const bool wraps = atomicAdd(low, part) + part < part;
  atomicAdd(high, static_cast<uint32_t>(value >> 32) + wraps);
}

struct Halves {
  uint32_t low, high;
};

// A number's halves, if the low one is to be read as signed. Its product with a signed word then
// takes two multiplications instead of three.
TALLY_INLINE Halves signed_halves(uint64_t value) {
  const auto low = static_cast<uint32_t>(value);
  return {low, static_cast<uint32_t>(value >> 32) + (low >> 31)};
}

TALLY_INLINE Halves product_of(uint64_t value, int32_t weight) {
  const Halves halves = signed_halves(value);
  const uint64_t product = multiply_add_wide(static_cast<int32_t>(halves.low), weight, 0);
  return {static_cast<uint32_t>(product),
          static_cast<uint32_t>(product >> 32) + halves.high * weight};
}

// The sums start at zero, a plane for each channel.
struct SumPlanes {
  TallyRect rect;
  uint64_t *sums;
  bool in_shared_memory = false;

  // Adds weight × values[i] to the first `count` channels, if x,y is inside.
  template <int MOST>
  __device__ void add(int x, int y, int64_t weight, const uint64_t (&values)[MOST],
                      int count = MOST) const {
    if (!tally_rect_contains(rect, x, y))
      return;
    auto *cell = reinterpret_cast<unsigned long long *>(sums + tally_rect_index(rect, x, y));
    TALLY_UNROLL
    for (int i = 0; i < MOST; i++, cell += tally_rect_area(rect)) {
      auto *halves = reinterpret_cast<uint32_t *>(cell);
      if (i < count && in_shared_memory)
        add_by_halves(halves, halves + 1, values[i] * weight);
      else if (i < count)
        atomicAdd(cell, static_cast<unsigned long long>(values[i]) * weight);
    }
  }
};

// A block's own sums over a rectangle, in STRIDE words of shared memory for each cell.
// They start at zero, and flush() leaves them so.
template <int CHANNELS> struct BlockSums {
  TallyRect rect;
  uint32_t *words;

  __device__ uint32_t *at(int x, int y) const {
    return words + ((y - rect.y) * rect.width + x - rect.x) * STRIDE;
  }

  // The cell dx,dy away from one that at() gave must be inside.
  __device__ void add(uint32_t *centre, int dx, int dy, int32_t weight,
                      const uint64_t *values) const {
    Halves products[CHANNELS];
    TALLY_UNROLL
    for (int i = 0; i < CHANNELS; i++)
      products[i] = product_of(values[i], weight);
    add_halves(centre + (dy * rect.width + dx) * STRIDE, products);
  }

  // Likewise, and takes as much away at `end_dx`.
  __device__ void add_span(uint32_t *centre, int dx, int end_dx, int dy, int32_t weight,
                           const uint64_t *values) const {
    Halves products[CHANNELS], opposites[CHANNELS];
    TALLY_UNROLL
    for (int i = 0; i < CHANNELS; i++) {
      products[i] = product_of(values[i], weight);
      const uint64_t opposite = -(uint64_t{products[i].high} << 32 | products[i].low);
      opposites[i] = {static_cast<uint32_t>(opposite), static_cast<uint32_t>(opposite >> 32)};
    }
    uint32_t *row = centre + dy * rect.width * STRIDE;
    add_halves(row + dx * STRIDE, products);
    add_halves(row + end_dx * STRIDE, opposites);
  }

  // As add_by_halves(), but the low words' answers are awaited together.
  __device__ static void add_halves(uint32_t *cell, const Halves (&values)[CHANNELS]) {
    uint32_t before[CHANNELS];
    TALLY_UNROLL
    for (int i = 0; i < CHANNELS; i++)
      before[i] = atomicAdd(cell + i, values[i].low);
    TALLY_UNROLL
    for (int i = 0; i < CHANNELS; i++) {
      const auto carry = static_cast<uint32_t>((uint64_t{values[i].low} + before[i]) >> 32);
      atomicAdd(cell + CHANNELS + i, values[i].high + carry);
    }
  }

  // All threads call this. Each sum that is not zero goes to give(x, y, sums).
  template <typename Give> __device__ void flush(Give give) const {
    __syncthreads();
    const int across = block_threads() % rect.width, down = block_threads() / rect.width;
    int column = thread_in_block() % rect.width, row = thread_in_block() / rect.width;
    for (uint32_t *cell = words + thread_in_block() * STRIDE; row < rect.height;
         cell += block_threads() * STRIDE) {
      uint64_t sums[CHANNELS], any = 0;
      TALLY_UNROLL
      for (int i = 0; i < CHANNELS; i++)
        any |= sums[i] = static_cast<uint64_t>(cell[CHANNELS + i]) << 32 | cell[i];
      if (any) {
        TALLY_UNROLL
        for (int i = 0; i < 2 * CHANNELS; i++)
          cell[i] = 0;
        give(rect.x + column, rect.y + row, sums);
      }
      column += across;
      row += down + (column >= rect.width);
      column -= column >= rect.width ? rect.width : 0;
    }
    __syncthreads();
  }

  // Odd, so that neighbouring cells fall in different banks.
  static constexpr int STRIDE = 2 * CHANNELS + 1;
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
