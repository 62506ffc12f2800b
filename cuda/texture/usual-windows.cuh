// The plain sums and the features of a usual layout in one kernel, so that the sums never go to
// device memory.
//
// A warp slides one direction's column sums down a strip, a run of columns to a lane, and leaves
// their prefix sums in shared memory. Then each thread takes one window's sums in all directions,
// as differences of those, and describes it.
#pragma once

#include "common/texture/usual-features.h"
#include "cuda/texture/pair-cells.cuh"

struct alignas(16) TwoWords {
  uint64_t first, second;

  __device__ TwoWords operator+(TwoWords other) const {
    return {first + other.first, second + other.second};
  }
  __device__ TwoWords operator-(TwoWords other) const {
    return {first - other.first, second - other.second};
  }
};

// Spreads both a lane's run and a warp's consecutive columns over the banks.
TALLY_INLINE int prefix_place(int column) {
  return column ^ (column >> 3 & 3);
}

class ColumnRun {
public:
  // Sums `rows` rows from `cells` down.
  __device__ ColumnRun(const TallyUsualArguments &args, const uint16_t *cells, int rows)
      : terms(reinterpret_cast<const TwoWords *>(args.paired_terms)), top(cells),
        pitch(args.planes.pitch), height(rows) {
    for (int y = 0; y < height; y++) {
      const Cells row = load_cells<TALLY_CELL_RUN>(top + y * pitch);
      TALLY_UNROLL
      for (int i = 0; i < TALLY_CELL_RUN; i++)
        sums[i] = sums[i] + terms[row[i]];
    }
  }

  // For each of the warp's columns, the sum of those before it.
  __device__ void store_prefixes(TwoWords *prefixes) const {
    TwoWords own = {};
    TALLY_UNROLL
    for (const TwoWords &sum : sums)
      own = own + sum;
    TwoWords before = TwoWords{warp_prefix_sum(own.first), warp_prefix_sum(own.second)} - own;
    TALLY_UNROLL
    for (int i = 0; i < TALLY_CELL_RUN; i++) {
      prefixes[prefix_place(TALLY_CELL_RUN * lane_in_warp() + i)] = before;
      before = before + sums[i];
    }
  }

  // Comes well before move_down(), which then does not wait for memory.
  __device__ void fetch() {
    leaving = load_cells<TALLY_CELL_RUN>(top);
    entering = load_cells<TALLY_CELL_RUN>(top + height * pitch);
    top += pitch;
  }

  __device__ void move_down() {
    TALLY_UNROLL
    for (int i = 0; i < TALLY_CELL_RUN; i++)
      sums[i] = sums[i] + terms[entering[i]] - terms[leaving[i]];
  }

private:
  using Cells = CellRun<TALLY_CELL_RUN>;

  const TwoWords *terms;
  const uint16_t *top;
  int pitch, height;
  TwoWords sums[TALLY_CELL_RUN] = {};
  Cells leaving = {}, entering = {};
};

template <bool RANGED>
TALLY_INLINE void describe_column(const TallyUsualArguments &args, const TwoWords *prefixes,
                                  const uint64_t *histogram_words, float *bands) {
  const TallyWindowLayout &layout = args.layout;
  TallyUsualTotals totals;
  tally_usual_start(RANGED, &totals);
  TALLY_UNROLL
  for (int group = 0; group < TALLY_USUAL_GROUPS; group++) {
    if (group >= layout.groups)
      break;
    const TwoWords *own = prefixes + group * TALLY_USUAL_THREADS;
    const int x = thread_in_block(), width = args.windows.shape.spans[group].width;
    const TwoWords plain = own[prefix_place(x + width)] - own[prefix_place(x)];
    int32_t sums[TALLY_SUMS];
    TALLY_UNROLL
    for (int sum = 0; sum < TALLY_SUM_CELL_LOGS; sum++) {
      const TallySumField &field = layout.fields[sum];
      sums[sum] = static_cast<int32_t>(
          (tally_usual_word(sum) ? plain.second : plain.first) >> field.shift & field.mask);
    }
    sums[TALLY_SUM_CELL_LOGS] = static_cast<int32_t>(histogram_words[group]);
    sums[TALLY_SUM_CELL_RANKS] =
        static_cast<int32_t>(histogram_words[group] >> TALLY_USUAL_RANKS_SHIFT);
    tally_usual_add(&layout, RANGED, tally_usual_group(&layout, sums), sums, &totals);
  }
  tally_usual_finish(&layout, RANGED, &totals, bands, args.band_stride);
}

template <bool RANGED> TALLY_INLINE void sum_and_describe(const TallyUsualArguments &args) {
  const TallyWindowGrid &windows = args.windows;
  const int across = tally_divide_up(windows.columns, args.block_columns),
            block = static_cast<int>(blockIdx.x), groups = windows.shape.groups;
  const int left = block % across * args.block_columns, top = block / across * windows.strip_rows;
  const int end = tally_min(top + windows.strip_rows, windows.rows), x = left + thread_in_block();
  const int own_group = thread_in_block() / WARP, reach = windows.shape.window / 2;
  const bool slides = own_group < groups;
  const bool writes = thread_in_block() < args.block_columns && x < windows.columns;
  const size_t cells = static_cast<size_t>(windows.columns) * windows.rows;

  ColumnRun columns(
      args,
      cells_at(args.planes, slides ? own_group : 0, left + TALLY_CELL_RUN * lane_in_warp(), top),
      slides ? windows.shape.spans[own_group].height : 0);
  for (int y = top; y < end; y++) {
    const size_t cell = static_cast<size_t>(y) * windows.columns + x;
    uint64_t histogram_words[TALLY_USUAL_GROUPS];
    TALLY_UNROLL
    for (int group = 0; group < TALLY_USUAL_GROUPS; group++)
      histogram_words[group] =
          writes && windows.sums && group < groups ? __ldg(windows.sums + group * cells + cell) : 0;
    const int level = writes ? __ldg(windows.plane.levels + x + reach +
                                     static_cast<size_t>(y + reach) * windows.plane.rect.width)
                             : 0;
    // Two sets of prefixes take turns, so that one barrier a row is enough.
    TwoWords *prefixes = shared_memory<TwoWords>() + (y & 1) * groups * TALLY_USUAL_THREADS;
    if (slides) {
      if (y > top)
        columns.move_down();
      if (y + 1 < end)
        columns.fetch();
      columns.store_prefixes(prefixes + own_group * TALLY_USUAL_THREADS);
    }
    __syncthreads();
    if (level == TALLY_NO_LEVEL)
      tally_blank_window(&args.layout, args.bands + cell, args.band_stride);
    else if (writes)
      describe_column<RANGED>(args, prefixes, histogram_words, args.bands + cell);
  }
}

TALLY_KERNEL(TALLY_USUAL_THREADS) map_usual_means(TALLY_ARGUMENTS(TallyUsualArguments) args) {
  sum_and_describe<false>(args);
}

TALLY_KERNEL(TALLY_USUAL_THREADS) map_usual_ranges(TALLY_ARGUMENTS(TallyUsualArguments) args) {
  sum_and_describe<true>(args);
}
