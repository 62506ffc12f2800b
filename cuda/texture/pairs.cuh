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
    const int x = run % across * LENGTH, y = starts.y + run / across;
    if (tally_stays_in_slice(args.top + y, args.walks[blockIdx.y].dy_in_slice, args.slice_rows))
      visit(static_cast<ptrdiff_t>(y) * args.pitch + starts.x + x,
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

struct alignas(16) Words {
  uint32_t at[4];
};

// The sixteen bytes that start `skip` bytes into two aligned loads.
TALLY_INLINE Words join_words(Words first, Words second, unsigned skip) {
  uint32_t words[8];
  TALLY_UNROLL
  for (int i = 0; i < 4; i++) {
    words[i] = first.at[i];
    words[i + 4] = second.at[i];
  }
  TALLY_UNROLL
  for (int by = 2; by > 0; by--) {
    TALLY_UNROLL
    for (int i = 0; i + by < 8; i++)
      words[i] = skip & 4 * by ? words[i + by] : words[i];
  }
  TALLY_UNROLL
  for (int i = 0; i < 4; i++)
    first.at[i] = __funnelshift_r(words[i], words[i + 1], 8 * skip);
  return first;
}

// For 8-bit images whose level is a sample's top bits: no level plane, and sixteen pairs to a load.
// A run is counted from the aligned address before it, less the bytes that are not its own.
TALLY_KERNEL(TALLY_COUNT_THREADS) count_byte_pairs(TALLY_ARGUMENTS(TallyPairArguments) args) {
  constexpr int BYTES = sizeof(Words), RUN = 8;
  const TallyPairWalk walk = args.walks[blockIdx.y];
  const auto *image = static_cast<const Words *>(args.values), *last = image + args.last_word;
  const int drop = 8 - args.level_bits, apart = walk.reach >> 4;
  const uint32_t mask = 0x00010001U * (args.levels - 1);
  BlockHistogram histogram(shared_memory<uint32_t>(), args.levels * args.levels,
                           offset_counts(args));
  const auto add_sixteen = [&](Words a, Words b, int first, int end) {
    TALLY_UNROLL
    for (int i = 0; i < BYTES / 2; i++) {
      const int shift = drop + i % 2 * 8, byte = i / 2 * 4 + i % 2;
      const uint32_t bins =
          (a.at[i / 2] >> shift & mask) * args.levels + (b.at[i / 2] >> shift & mask);
      if (byte >= first && byte < end)
        histogram.add(bins & 0xFFFF);
      if (byte + 2 >= first && byte + 2 < end)
        histogram.add(bins >> 16);
    }
  };

  for_warp_runs<RUN * BYTES * WARP>(args, [&](ptrdiff_t start, int count) {
    const Words *row = image + start / BYTES;
    const int skipped = static_cast<int>(start % BYTES);
    for (int word = lane_in_warp(); word * BYTES < skipped + count; word += WARP) {
      const Words *other = row + word + apart;
      const Words a = row[word],
                  b = join_words(other < image ? a : other[0], other < last ? other[1] : a,
                                 walk.reach & (BYTES - 1));
      const int first = skipped - word * BYTES, end = first + count;
      if (first <= 0 && end >= BYTES)
        add_sixteen(a, b, 0, BYTES);
      else
        add_sixteen(a, b, first, end);
    }
  });
  histogram.flush();
}
