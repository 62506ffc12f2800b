// The smallest use of each header in cuda/patterns/.
#include "cuda/patterns/histogram.cuh"
#include "cuda/patterns/row-counts.cuh"
#include "cuda/patterns/scatter.cuh"
#include "cuda/patterns/sums.cuh"
#include "tests/patterns/arguments.h"

// Counts each pixel's top five bits with those of its right neighbour.
template <typename Histogram> TALLY_INLINE void count_neighbours(const PatternArguments &args) {
  const auto *pixels = static_cast<const uint8_t *>(args.input);
  Histogram histogram(shared_memory<uint32_t>(), args.size, static_cast<uint32_t *>(args.result));
  for (int at = thread_in_grid(); at < args.width * args.height; at += grid_threads())
    if (at % args.width < args.width - 1)
      histogram.add((pixels[at] >> 3) * 32 + (pixels[at + 1] >> 3));
  histogram.flush();
}

TALLY_KERNEL(PATTERN_THREADS) block_histogram(TALLY_ARGUMENTS(PatternArguments) args) {
  count_neighbours<BlockHistogram>(args);
}

TALLY_KERNEL(PATTERN_THREADS) cached_histogram(TALLY_ARGUMENTS(PatternArguments) args) {
  count_neighbours<CachedHistogram>(args);
}

// A block for each row.
TALLY_KERNEL(PATTERN_THREADS) packed_bits(TALLY_ARGUMENTS(PatternArguments) args) {
  const auto *row = static_cast<const uint8_t *>(args.input) + blockIdx.x * args.width;
  uint32_t *words =
      static_cast<uint32_t *>(args.result) + blockIdx.x * tally_divide_up(args.width, WARP);
  for (int x = thread_in_block(); x - lane_in_warp() < args.width; x += block_threads())
    pack_bits(x < args.width && row[x] >= PATTERN_THRESHOLD, words + x / WARP);
}

// The result is the mask, then the rows' counts, then their starts, then x and y of each hit.
TALLY_INLINE RowMask row_mask(const PatternArguments &args) {
  auto *words = static_cast<uint32_t *>(args.result);
  const int pitch = tally_divide_up(args.width, WARP);
  return {args.width, args.height, pitch, words, words + (pitch + 1) * args.height};
}

TALLY_KERNEL(PATTERN_THREADS) threshold_rows(TALLY_ARGUMENTS(PatternArguments) args) {
  const auto *pixels = static_cast<const uint8_t *>(args.input);
  mark_rows(row_mask(args),
            [&](int x, int y) { return pixels[y * args.width + x] >= PATTERN_THRESHOLD; });
}

TALLY_KERNEL(PATTERN_THREADS) place_rows(TALLY_ARGUMENTS(PatternArguments) args) {
  const RowMask mask = row_mask(args);
  if (blockIdx.x > 0)
    return;
  for (int y = thread_in_block(); y < args.height; y += block_threads())
    mask.counts[y - args.height] = mask.counts[y];
  start_rows(mask, shared_memory<uint32_t>());
}

TALLY_KERNEL(PATTERN_THREADS) list_hits(TALLY_ARGUMENTS(PatternArguments) args) {
  const RowMask mask = row_mask(args);
  list_rows(mask, [&](uint32_t place, int x, int y) {
    mask.counts[args.height + 1 + place] = y << 16 | x;
  });
}

TALLY_KERNEL(PATTERN_THREADS) many_sums(TALLY_ARGUMENTS(PatternArguments) args) {
  uint32_t sums[PATTERN_SUMS] = {};
  for (int at = thread_in_grid(); at < args.width * args.height; at += grid_threads())
    for (int i = 0; i < PATTERN_SUMS; i++)
      sums[i] += static_cast<const uint8_t *>(args.input)[at * PATTERN_SUMS + i];
  block_sums(sums, shared_memory<uint32_t>());
  for (int i = 0; thread_in_block() == 0 && i < PATTERN_SUMS; i++)
    atomicAdd(static_cast<uint32_t *>(args.result) + i, sums[i]);
}

// A 3×3 through shared memory. Adding and then taking away a large number makes words carry.
TALLY_KERNEL(PATTERN_THREADS) crowded_neighbourhoods(TALLY_ARGUMENTS(PatternArguments) args) {
  constexpr int SIDE = 16;
  constexpr uint64_t LARGE = 0x1234FFFFFFF0;
  const SumPlanes planes = {{0, 0, args.width, args.height}, static_cast<uint64_t *>(args.result)};
  const TallyRect patch = tally_block_of(planes.rect, SIDE, SIDE, static_cast<int>(blockIdx.x));
  const BlockSums<1> sums = {tally_rect_grown(patch, 1), shared_memory<uint32_t>()};
  for (int word = thread_in_block(); word < args.size; word += block_threads())
    sums.words[word] = 0;
  __syncthreads();
  const int x = patch.x + thread_in_block() % SIDE, y = patch.y + thread_in_block() / SIDE;
  const uint64_t raised = LARGE + static_cast<const uint8_t *>(args.input)[y * args.width + x],
                 large = LARGE;
  for (int tap = 0; tap < 18; tap++)
    sums.add(sums.at(x, y), tap % 3 - 1, tap / 3 % 3 - 1, tap < 9 ? 1 : -1,
             tap < 9 ? &raised : &large);
  sums.flush(
      [&](int to_x, int to_y, const uint64_t(&totals)[1]) { planes.add(to_x, to_y, 1, totals); });
}

// Each pixel that is not zero adds itself to its 3×3 neighbourhood.
TALLY_KERNEL(PATTERN_THREADS) neighbourhoods(TALLY_ARGUMENTS(PatternArguments) args) {
  const auto *pixels = static_cast<const uint8_t *>(args.input);
  const SumPlanes planes = {{0, 0, args.width, args.height}, static_cast<uint64_t *>(args.result)};
  const int own = thread_in_grid();
  share_sparse_stamps(
      own < args.width * args.height && pixels[own], [&](int lane, int first, int stride) {
        const int at = own - lane_in_warp() + lane;
        const uint64_t values[] = {pixels[at]};
        for (int tap = first; tap < 9; tap += stride)
          planes.add(at % args.width + tap % 3 - 1, at / args.width + tap / 3 - 1, 1, values, 1);
      });
}
