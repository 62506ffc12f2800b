// Sums of a term per pair, at a cost that does not depend on the window.
//
// Each thread slides one column's sum down a strip. A window's sum is then the difference of two
// prefix sums across the block.
#pragma once

#include "cuda/kernel.cuh"
#include "cuda/texture/arguments.h"

class ColumnSum {
public:
  __device__ ColumnSum(const TallyWindowGrid &windows, const TallyPairSpan &span,
                       const uint64_t *table, int x, int top)
      : terms(table), levels(windows.levels), pitch(windows.plane.rect.width), height(span.height) {
    // Columns beyond the last anchor are in no window, and only need to read inside the plane.
    const uint16_t *anchor = windows.plane.levels + static_cast<size_t>(top) * pitch +
                             tally_min(x, pitch - 1 - tally_max(span.first_x, span.second_x));
    first = anchor + (span.first_y * pitch + span.first_x);
    second = anchor + (span.second_y * pitch + span.second_x);
    TALLY_UNROLL_SOME
    for (int row = 0; row < height; row++)
      sum += term(row);
  }

  __device__ uint64_t value() const { return sum; }

  __device__ void move_down() {
    sum += term(height) - term(0);
    first += pitch;
    second += pitch;
  }

private:
  __device__ uint64_t term(int row) const {
    const int at = row * pitch, a = __ldg(first + at), b = __ldg(second + at);
    return tally_pair_is_valid(a, b) ? __ldg(terms + tally_cell_of(levels, a, b)) : 0;
  }

  const uint64_t *terms;
  const uint16_t *first, *second;
  int levels, pitch, height;
  uint64_t sum = 0;
};

// `prefixes` restart in each warp, so the totals of the warps between the two ends are added.
TALLY_INLINE uint64_t sum_between(const uint64_t *prefixes, int start, int count) {
  const int last = start + count - 1;
  uint64_t sum = prefixes[last] - (start % WARP ? prefixes[start - 1] : 0);
  for (int end = start | (WARP - 1); end < last; end += WARP)
    sum += prefixes[end];
  return sum;
}

TALLY_KERNEL(TALLY_SUM_THREADS) sum_windows(TALLY_ARGUMENTS(TallySumArguments) args) {
  const TallyWindowGrid &windows = args.windows;
  const int step = windows.shape.step, thread = thread_in_block();
  const int across = tally_divide_up(windows.columns, args.block_columns),
            block = static_cast<int>(blockIdx.x);
  const int left = block % across * args.block_columns, top = block / across * windows.strip_rows;
  const int rows = tally_min(windows.strip_rows, windows.rows - top);
  const int group = static_cast<int>(blockIdx.z), word = static_cast<int>(blockIdx.y);
  const bool writes = thread < tally_min(args.block_columns, windows.columns - left);
  const uint64_t *terms =
      args.terms + static_cast<size_t>(word) * (tally_cell_count(windows.levels) + 1);
  uint64_t *const strip =
      windows.sums +
      (static_cast<size_t>(group * windows.words + word) * windows.rows + top) * windows.columns +
      left + thread;

  int buffer = 0; // two take turns, so that one barrier a row is enough
  for (int member = 0; member < windows.shape.group_size; member++) {
    const TallyPairSpan span = windows.shape.spans[group * windows.shape.group_size + member];
    ColumnSum column(windows, span, terms, left * step + thread, top * step);
    uint64_t *out = strip;
    for (int row = 0; row < rows; row++, out += windows.columns, buffer ^= block_threads()) {
      uint64_t *prefixes = shared_memory<uint64_t>() + buffer;
      const uint64_t current = column.value();
      for (int moves = row + 1 < rows && span.height > 0 ? step : 0; moves > 0; moves--)
        column.move_down();
      prefixes[thread] = warp_prefix_sum(current);
      __syncthreads();
      if (writes)
        *out = (member ? *out : 0) +
               (span.width > 0 ? sum_between(prefixes, thread * step, span.width) : 0);
    }
  }
}
