// The smallest use of each header in cuda/patterns/.
#include "cuda/patterns/histogram.cuh"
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
