// Whole-image co-occurrence counts. A block counts one offset, which is its blockIdx.y.
#pragma once

#include "cuda/patterns/histogram.cuh"
#include "cuda/texture/arguments.h"

// Gives each warp runs of up to LENGTH pairs along a row, as visit(first pixel's index, count).
template <int LENGTH, typename Visit>
TALLY_INLINE void for_warp_runs(const TallyPairArguments &args, Visit visit) {
  const TallyRect starts = args.walks[blockIdx.y].starts;
  const int across = tally_divide_up(starts.width, LENGTH);
  for (int run = thread_in_grid() / WARP; run < across * starts.height;
       run += grid_threads() / WARP) {
    const int x = run % across * LENGTH;
    visit(static_cast<ptrdiff_t>(starts.y + run / across) * args.pitch + starts.x + x,
          tally_min(LENGTH, starts.width - x));
  }
}

TALLY_INLINE uint32_t *offset_counts(const TallyPairArguments &args) {
  return args.counts + static_cast<size_t>(blockIdx.y) * args.levels * args.levels;
}

template <typename Histogram>
TALLY_INLINE void count_level_pairs(const TallyPairArguments &args, Histogram histogram) {
  const auto *levels = static_cast<const uint16_t *>(args.values);
  const int reach = args.walks[blockIdx.y].reach;
  for_warp_runs<8 * WARP>(args, [&](ptrdiff_t start, int count) {
    TALLY_UNROLL_SOME
    for (ptrdiff_t at = start + lane_in_warp(); at < start + count; at += WARP) {
      const int a = __ldg(levels + at), b = __ldg(levels + at + reach);
      const int region = args.regions ? __ldg(args.regions + at) : 0;
      if (tally_pair_is_valid(a, b) &&
          (!args.regions ||
           (region != TALLY_NO_REGION && region == __ldg(args.regions + at + reach))))
        histogram.add((region * args.offset_count * args.levels + a) * args.levels + b);
    }
  });
  histogram.flush();
}

TALLY_KERNEL(TALLY_COUNT_THREADS) count_pairs(TALLY_ARGUMENTS(TallyPairArguments) args) {
  count_level_pairs(args, BlockHistogram(shared_memory<uint32_t>(), args.levels * args.levels,
                                         offset_counts(args)));
}

TALLY_KERNEL(TALLY_COUNT_THREADS) count_cached_pairs(TALLY_ARGUMENTS(TallyPairArguments) args) {
  count_level_pairs(
      args, CachedHistogram(shared_memory<uint32_t>(), args.cache_slots, offset_counts(args)));
}

// Eight bytes from any address, as two aligned words. The tile is padded for the second.
TALLY_INLINE uint64_t load_eight(const uint8_t *bytes) {
  const auto skip = static_cast<unsigned>(reinterpret_cast<uintptr_t>(bytes) % 8);
  const auto *words = reinterpret_cast<const uint64_t *>(bytes - skip);
  return skip ? __ldg(words) >> 8 * skip | __ldg(words + 1) << (64 - 8 * skip) : __ldg(words);
}

// For 8-bit images whose level is a sample's top bits: no level plane, and four bins at a time.
TALLY_KERNEL(TALLY_COUNT_THREADS) count_byte_pairs(TALLY_ARGUMENTS(TallyPairArguments) args) {
  constexpr int LOADS = 4;
  const auto *bytes = static_cast<const uint8_t *>(args.values);
  const int reach = args.walks[blockIdx.y].reach, drop = 8 - args.level_bits;
  const uint64_t mask = UINT64_C(0x0001000100010001) * (args.levels - 1);
  BlockHistogram histogram(shared_memory<uint32_t>(), args.levels * args.levels,
                           offset_counts(args));
  const auto add_eight = [&](uint64_t a, uint64_t b, int count) {
    TALLY_UNROLL
    for (int odd = 0; odd < 2; odd++) {
      const uint64_t bins =
          (a >> (drop + 8 * odd) & mask) << args.level_bits | (b >> (drop + 8 * odd) & mask);
      TALLY_UNROLL
      for (int i = 0; i < 4; i++)
        if (2 * i + odd < count)
          histogram.add(bins >> 16 * i & 0xFFFF);
    }
  };
  for_warp_runs<LOADS * 8 * WARP>(args, [&](ptrdiff_t start, int count) {
    uint64_t a[LOADS], b[LOADS];
    TALLY_UNROLL
    for (int i = 0; i < LOADS; i++) {
      const int x = tally_min((i * WARP + lane_in_warp()) * 8, count - 1);
      a[i] = load_eight(bytes + start + x);
      b[i] = load_eight(bytes + start + x + reach);
    }
    TALLY_UNROLL
    for (int i = 0; i < LOADS; i++) {
      const int left = count - (i * WARP + lane_in_warp()) * 8;
      if (left >= 8)
        add_eight(a[i], b[i], 8);
      else
        add_eight(a[i], b[i], left);
    }
  });
  histogram.flush();
}
