// The sums over the matrix's cells, with one atomic for several windows.
//
// Neighbouring windows hold nearly the same pairs. So a word of shared memory has one cell's counts
// for 4 or 2 neighbouring columns, and an atomic counts a pair in all that hold it. The block
// slides its histograms down a strip, and each thread moves a run of the row that enters and of the
// row that leaves. The counts that the atomics return say by how much the sums change, in whatever
// order they come.
#pragma once

#include "cuda/texture/pair-cells.cuh"

#include <type_traits>

// One thread's part in the histograms of COLUMNS windows.
template <int COLUMNS> class PackedHistograms {
public:
  using Cells = CellRun<COLUMNS>;
  // Bytes are only for usual layouts, whose logarithms fit in 32 bits.
  static constexpr bool WIDE = COLUMNS == 2;
  using Logs = std::conditional_t<WIDE, uint64_t, uint32_t>;

  // `first` is the run's place in the first column's window, which is `width` pairs wide.
  __device__ PackedHistograms(const TallyPackedArguments &arguments, const uint32_t *increments,
                              uint32_t *own_words, int first, int width)
      : args(arguments), log_increments(increments), counters(own_words) {
    TALLY_UNROLL
    for (int i = 0; i < TALLY_CELL_RUN; i++) {
      steps[i] = masks[i] = 0;
      TALLY_UNROLL
      for (int column = 0; column < COLUMNS; column++)
        if (first + i >= column && first + i < column + width) {
          steps[i] |= UNIT << column * BITS;
          masks[i] |= FIELD << column * BITS;
        }
    }
  }

  __device__ void move(Cells leaving, Cells entering) {
    uint32_t left[TALLY_CELL_RUN], entered[TALLY_CELL_RUN];
    TALLY_UNROLL
    for (int i = 0; i < TALLY_CELL_RUN; i++)
      left[i] = atomicAdd(word_of(leaving[i]), 0 - step_of(leaving[i], i));
    TALLY_UNROLL
    for (int i = 0; i < TALLY_CELL_RUN; i++)
      entered[i] = atomicAdd(word_of(entering[i]), step_of(entering[i], i));
    int32_t changes[COLUMNS] = {};
    TALLY_UNROLL
    for (int i = 0; i < TALLY_CELL_RUN; i++) {
      account<-1>(leaving[i], left[i] & masks[i], changes);
      account<1>(entering[i], (entered[i] + step_of(entering[i], i)) & masks[i], changes);
    }
    TALLY_UNROLL
    for (int column = 0; column < COLUMNS; column++)
      own_logs[column] += changes[column];
  }

  // A column's sums are those of all its threads. `totals` start at 0, and take_totals() leaves
  // them so.
  __device__ void add_totals(uint32_t *totals, int histogram) const {
    TALLY_UNROLL
    for (int column = 0; column < COLUMNS; column++) {
      uint32_t *total = totals + column * COLUMN_STRIDE + histogram;
      atomicAdd(total, own_ranks[column]);
      atomicAdd(total + SIZE, static_cast<uint32_t>(own_logs[column] >> LOW_BITS));
      if (WIDE)
        atomicAdd(total + 2 * SIZE, static_cast<uint32_t>(own_logs[column] % (1U << LOW_BITS)));
    }
  }

  __device__ void take_totals(uint32_t *totals, unsigned x, uint64_t *words) const {
    uint32_t *total = totals + x % COLUMNS * COLUMN_STRIDE + x / COLUMNS;
    const uint64_t ranks = total[0] / UNIT;
    const uint32_t high = total[SIZE];
    total[0] = total[SIZE] = 0;
    const size_t plane = static_cast<size_t>(args.windows.rows) * args.windows.columns;
    if (!WIDE) {
      words[x] = ranks << TALLY_USUAL_RANKS_SHIFT | high;
      return;
    }
    // The high parts may add up to a little below 0.
    const uint64_t logs = static_cast<int32_t>(high) * (int64_t{1} << LOW_BITS) + total[2 * SIZE];
    total[2 * SIZE] = 0;
    const uint64_t first = (logs & args.logs.mask) << args.logs.shift,
                   second = (ranks & args.ranks.mask) << args.ranks.shift;
    const bool together = args.logs.word == args.ranks.word;
    words[x] = together ? first | second : first;
    if (!together)
      words[x + plane] = second;
  }

private:
  // What a pair adds to a count, and so to the ranks. A count is then its increment's place in
  // bytes.
  static constexpr uint32_t UNIT = sizeof(uint32_t);
  static constexpr int SIZE = TALLY_PACKED_TOTALS, COLUMN_STRIDE = WARP + WARP / COLUMNS;
  static constexpr int LOW_BITS = WIDE ? 16 : 0; // shared memory has no quick 64-bit atomic
  static constexpr int BITS = 32 / COLUMNS;
  static constexpr uint32_t FIELD = (1U << BITS) - 1;

  __device__ uint32_t *word_of(int cell) const {
    return reinterpret_cast<uint32_t *>(reinterpret_cast<char *>(counters) +
                                        cell * args.cell_bytes);
  }

  // The counts of invalid pairs stay 0, which adds nothing.
  __device__ uint32_t step_of(int cell, int i) const { return cell == args.no_cell ? 0 : steps[i]; }

  template <int SIGN> __device__ void account(int cell, uint32_t counts, int32_t *changes) {
    const uint32_t weight = cell < args.windows.levels ? 2 * SIGN : SIGN;
    TALLY_UNROLL
    for (int column = 0; column < COLUMNS; column++) {
      const uint32_t count =
          COLUMNS == 4 ? __byte_perm(counts, 0, 0x4440 + column) : counts >> column * BITS & FIELD;
      const int32_t increment = *reinterpret_cast<const int32_t *>(
          reinterpret_cast<const char *>(log_increments) + count);
      changes[column] += SIGN * increment;
      own_ranks[column] += weight * count;
    }
  }

  const TallyPackedArguments &args;
  const uint32_t *log_increments;
  uint32_t *counters;
  uint32_t steps[TALLY_CELL_RUN], masks[TALLY_CELL_RUN];
  Logs own_logs[COLUMNS] = {};
  uint32_t own_ranks[COLUMNS] = {};
};

// Shared memory has the increments, the totals of two rows, and the histograms.
TALLY_INLINE void start_packed_block(const TallyPackedArguments &args) {
  for (int count = thread_in_block(); count < args.counts; count += block_threads())
    shared_memory<uint32_t>()[count] = __ldg(args.log_increments + count);
  TALLY_UNROLL_SOME
  for (int word = args.counts + thread_in_block(); word < args.shared_words;
       word += block_threads())
    shared_memory<uint32_t>()[word] = 0;
  __syncthreads();
}

template <int COLUMNS> TALLY_INLINE void slide_packed(const TallyPackedArguments &args) {
  using Histograms = PackedHistograms<COLUMNS>;
  constexpr int TOTALS = TALLY_PACKED_SUMS * TALLY_PACKED_TOTALS, PREFETCHED_ROWS = 3;
  const TallyWindowGrid &windows = args.windows;
  const int block_columns = COLUMNS * args.histograms,
            task = args.first_task + static_cast<int>(blockIdx.x);
  const int across = tally_divide_up(windows.columns, block_columns);
  const int group = task / across % windows.shape.groups, left = task % across * block_columns,
            top = task / across / windows.shape.groups * windows.strip_rows;
  const int width = windows.shape.spans[group].width, height = windows.shape.spans[group].height;
  const int own = thread_in_block() % args.histograms,
            first = thread_in_block() / args.histograms * TALLY_CELL_RUN;
  const unsigned columns = tally_min(block_columns, windows.columns - left);
  const int pitch = args.planes.pitch;
  const int end = tally_min(windows.strip_rows, windows.rows - top) + height - 1;

  start_packed_block(args);
  uint32_t *const both_totals = shared_memory<uint32_t>() + args.counts;
  Histograms histograms(args, shared_memory<uint32_t>(), both_totals + 2 * TOTALS + own, first,
                        width);
  const uint16_t *row = cells_at(args.planes, group, left + COLUMNS * own + first, top);
  typename Histograms::Cells entering = load_cells<COLUMNS>(row), leaving;
  for (uint32_t &two : leaving.twos)
    two = 0x10001U * args.no_cell;
  uint64_t *out =
      windows.sums + left +
      (static_cast<size_t>(group * windows.words + args.logs.word) * windows.rows + top) *
          windows.columns;
  for (int y = 0; y < end; y++) {
    // The next rows are on their way while these are counted.
    const typename Histograms::Cells now_leaving = leaving, now_entering = entering;
    row += pitch;
    if (y + 1 < end)
      entering = load_cells<COLUMNS>(row);
    if (y + 1 >= height)
      leaving = load_cells<COLUMNS>(row - height * pitch);
    if (y + 1 + PREFETCHED_ROWS < end)
      prefetch(row + PREFETCHED_ROWS * pitch);
    histograms.move(now_leaving, now_entering);
    if (y < height - 1)
      continue;

    uint32_t *totals = both_totals + (y & 1) * TOTALS; // two take turns, so one barrier is enough
    histograms.add_totals(totals, own);
    __syncthreads();
    TALLY_UNROLL
    for (int turn = 0; turn < COLUMNS; turn++) {
      const unsigned x = threadIdx.x + turn * blockDim.x;
      if (x >= columns)
        break;
      histograms.take_totals(totals, x, out);
    }
    out += windows.columns;
  }
}

TALLY_KERNEL(TALLY_PACKED_THREADS) slide_byte_counts(TALLY_ARGUMENTS(TallyPackedArguments) args) {
  slide_packed<4>(args);
}

TALLY_KERNEL(TALLY_PACKED_THREADS) slide_short_counts(TALLY_ARGUMENTS(TallyPackedArguments) args) {
  slide_packed<2>(args);
}
