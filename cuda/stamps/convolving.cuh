// One stamp at every pixel, which is a convolution and needs no atomics. The bytes are stamping's:
// a cell is the running sums, along rows, of the integers that sources would add, under the taps.
#pragma once

#include "cuda/light/pixels.cuh"
#include "cuda/patterns/scatter.cuh"
#include "cuda/stamps/running-sums.cuh"

// They lie in upright strips a warp wide, so that the next row is a fixed step away.
TALLY_INLINE uint64_t *running_sum_at(const TallyConvolvingArguments &args, int channel, int column,
                                      int row) {
  const unsigned strip = (channel * args.around.width + column) / unsigned{WARP},
                 line = strip * args.around.height + row;
  return args.running_sums + size_t{line} * WARP + (column & (WARP - 1));
}

// A block for each row of sources. emitter_at(x, y) gives one.
template <typename Find>
TALLY_INLINE void sum_source_rows(const TallyConvolvingArguments &args, Find emitter_at) {
  const TallyStamping &plan = args.plan;
  const TallyRect around = args.around;
  const int row = static_cast<int>(blockIdx.x);
  TallyRowTotals &totals = *shared_memory<TallyRowTotals>();
  for (int left = 0, turn = 0; left < around.width; left += TALLY_ROW_THREADS, turn ^= 1) {
    const int column = left + thread_in_block();
    const bool inside = column < around.width;
    TallyEmitter emitter = {{}, TALLY_NO_STAMP};
    if (inside)
      emitter = emitter_at(around.x + column, around.y + row);
    uint64_t sums[TALLY_MAX_CHANNELS] = {};
    TALLY_UNROLL
    for (int i = 0; i < TALLY_MAX_CHANNELS; i++)
      if (i < args.channels && emitter.stamp != TALLY_NO_STAMP)
        sums[i] = tally_emitted(&plan, emitter.light, i,
                                plan.stamps[emitter.stamp + (plan.planes > 1 ? i : 0)].scale);
    run_along_row(args.channels, inside, sums, totals.of_warps[turn],
                  left > 0 ? totals.of_row[turn] : nullptr, totals.of_row[turn ^ 1]);
    TALLY_UNROLL
    for (int i = 0; i < TALLY_MAX_CHANNELS; i++)
      if (i < args.channels && inside)
        *running_sum_at(args, i, column, row) = sums[i];
  }
}

// The products of a column of cells, by the halves of the running sums.
struct ColumnSums {
  int64_t lows[TALLY_COLUMN_CELLS];
  uint32_t highs[TALLY_COLUMN_CELLS];
};

// `column` and `row` are the first cell's among the running sums. With MIRRORED, the run stands for
// its mirror image too, whose weights are the opposite, and that halves the products.
template <bool MIRRORED>
TALLY_INLINE void add_column_run(const TallyConvolvingArguments &args, const TallyColumnRun &run,
                                 int channel, int column, int row, ColumnSums &sums) {
  constexpr int MOST_ROWS = TALLY_COLUMN_CELLS + TALLY_LONGEST_COLUMN_RUN - 1;
  const uint64_t *own = running_sum_at(args, channel, column - run.dx, row - run.dy),
                 *opposite = running_sum_at(args, channel, column + run.dx - 1, row - run.dy);
  uint64_t under[MOST_ROWS] = {}, mirrored[MOST_ROWS] = {};
  TALLY_UNROLL
  for (int i = 0; i < MOST_ROWS; i++)
    if (i < TALLY_COLUMN_CELLS || i < TALLY_COLUMN_CELLS + run.count - 1) {
      under[i] = __ldg(own + i * WARP);
      mirrored[i] = MIRRORED ? __ldg(opposite + i * WARP) : 0;
    }
  TALLY_UNROLL
  for (int tap = 0; tap < TALLY_LONGEST_COLUMN_RUN; tap++) {
    if (tap > 0 && tap == run.count)
      break;
    TALLY_UNROLL
    for (int i = 0; i < TALLY_COLUMN_CELLS; i++) {
      const Halves value = signed_halves(under[i + tap] - mirrored[i + tap]);
      sums.lows[i] =
          multiply_add_wide(static_cast<int32_t>(value.low), run.weights[tap], sums.lows[i]);
      sums.highs[i] += value.high * run.weights[tap];
    }
  }
}

// A thread for each column of a few cells, in one channel.
template <bool MIRRORED> TALLY_INLINE void sum_under_taps(const TallyConvolvingArguments &args) {
  const TallyRect cells = args.cells;
  const int block = args.first_block + static_cast<int>(blockIdx.x),
            channel = block / args.blocks_per_channel, plane = args.plan.planes > 1 ? channel : 0;
  const TallyRect own =
      tally_block_of(cells, WARP, TALLY_CONVOLVED_HEIGHT, block % args.blocks_per_channel);
  const int x = own.x + lane_in_warp(), y = own.y + thread_in_block() / WARP * TALLY_COLUMN_CELLS;
  if (!tally_rect_contains(own, x, y))
    return;
  ColumnSums sums = {};
  for (int index = args.first_runs[plane]; index < args.first_runs[plane + 1]; index++) {
    const TallyColumnRun run = args.runs[index];
    add_column_run<MIRRORED>(args, run, channel, x - args.around.x, y - args.around.y, sums);
  }
  uint64_t *first = args.sums + channel * tally_rect_area(cells) + tally_rect_index(cells, x, y);
  TALLY_UNROLL
  for (int i = 0; i < TALLY_COLUMN_CELLS; i++)
    if (y + i < cells.y + cells.height)
      first[i * cells.width] = sums.lows[i] + (uint64_t{sums.highs[i]} << 32);
}

// A thread for each cell calls visit(x, y, sums).
template <typename Visit>
TALLY_INLINE void for_convolved_cell(const TallyConvolvingArguments &args, Visit visit) {
  for_own_pixel(args.cells, [&](int at, int x, int y) {
    int64_t sums[TALLY_MAX_CHANNELS];
    TALLY_UNROLL
    for (int i = 0; i < TALLY_MAX_CHANNELS; i++)
      sums[i] = i < args.channels
                    ? static_cast<int64_t>(args.sums[i * tally_rect_area(args.cells) + at])
                    : args.even_coverage;
    visit(x, y, sums);
  });
}
