// Sums over each window's histogram, such as Σ n·log n.
//
// A warp slides the histograms of neighbouring columns down a strip: a row of pairs leaves and a
// row enters. Counters are packed 8, 16 or 32 bits wide, and each column keeps to its own banks. An
// atomic returns the counter that it changed, which says by how much the sum changes; so lanes may
// share a large histogram, and a lane's updates need not wait for each other.
#pragma once

#include "cuda/texture/quantize.cuh"

TALLY_INLINE uint32_t counter_code(const TallySlideArguments &args, int first_word,
                                   uint32_t index) {
  const uint32_t bit = index * args.counter_bits;
  return (first_word + bit / 32) * args.warp_columns * 4 << 5 | bit % 32;
}

// Finds each pair's counter once, since every window that holds the pair visits it twice.
TALLY_KERNEL(TALLY_PLANE_THREADS) code_pairs(TALLY_ARGUMENTS(TallySlideArguments) args) {
  const TallyRect plane = args.windows.plane.rect;
  const TallyPairSpan span = args.windows.shape.spans[blockIdx.z];
  const int tap = static_cast<int>(blockIdx.y);
  const TallyRect anchors = {0, 0, plane.width - tally_max(span.first_x, span.second_x),
                             plane.height - tally_max(span.first_y, span.second_y)};
  const uint16_t *first = args.windows.plane.levels + (span.first_y * plane.width + span.first_x);
  const uint16_t *second =
      args.windows.plane.levels + (span.second_y * plane.width + span.second_x);
  uint32_t *codes = args.codes + (blockIdx.z * gridDim.y + blockIdx.y) * tally_rect_area(plane);
  for_plane_pixels(plane, [&](int x, int y) {
    if (x >= anchors.width || y >= anchors.height)
      return;
    const size_t at = static_cast<size_t>(y) * plane.width + x;
    const int a = __ldg(first + at), b = __ldg(second + at);
    codes[at] =
        tally_pair_is_valid(a, b)
            ? counter_code(args, 0, tally_bin_of(args.pass.binning, tap, args.windows.levels, a, b))
            : uint32_t{TALLY_NO_COUNTER};
  });
}

// One lane's part in one column's histogram.
template <bool PEAKS> class SlidingHistogram {
public:
  __device__ SlidingHistogram(const TallySlideArguments &arguments, uint32_t *memory)
      : args(arguments), words(memory + lane_in_warp() % args.warp_columns),
        lanes(WARP / args.warp_columns), part(lane_in_warp() / args.warp_columns),
        mask(~0U >> (32 - args.counter_bits)) {
    const int per_word = 32 / args.counter_bits;
    const uint32_t ones = ~0U / mask;
    for (int word = part; word < args.histogram_words; word += lanes) {
      const int diagonal = args.pass.diagonal_bins - word * per_word;
      const uint32_t odd = diagonal >= per_word ? ones
                           : diagonal > 0       ? ones >> (per_word - diagonal) * args.counter_bits
                                                : 0;
      words[static_cast<ptrdiff_t>(word * args.warp_columns)] =
          word < args.counter_words ? ones * TALLY_EMPTY_COUNTER + odd : 0;
    }
    warp_sync();
  }

  // SIGN is 1 to add a row of pairs and −1 to remove it.
  template <int SIGN> __device__ void move_row(const uint32_t *row, int width, int /*others*/) {
    for (int start = part; start < width; start += BATCH * lanes) {
      uint32_t codes[BATCH], counters[BATCH];
      TALLY_UNROLL
      for (int i = 0; i < BATCH; i++)
        codes[i] = start + i * lanes < width ? __ldg(row + (start + i * lanes))
                                             : uint32_t{TALLY_NO_COUNTER};
      TALLY_UNROLL
      for (int i = 0; i < BATCH; i++)
        counters[i] =
            change(codes[i], SIGN * TALLY_COUNTER_STEP) + (SIGN > 0 ? TALLY_COUNTER_STEP : 0);
      TALLY_UNROLL
      for (int i = 0; i < BATCH; i++) {
        const uint64_t increment =
            PEAKS ? reach<SIGN>(counters[i]) : __ldg(args.pass.increments + counters[i]);
        total = SIGN > 0 ? total + increment : total - increment;
      }
    }
  }

  __device__ uint64_t sum() const {
    if (PEAKS && args.scans)
      return scan_peaks();
    uint64_t all = total;
    for (int other = args.warp_columns; other < WARP; other *= 2)
      all += warp_read(all, lane_in_warp() ^ other);
    return all;
  }

  __device__ bool leads() const { return part == 0; }

private:
  static constexpr int BATCH = TALLY_SLIDE_BATCH;

  // Returns the counter as it was.
  __device__ uint32_t change(uint32_t code, int by) {
    auto *word = reinterpret_cast<uint32_t *>(reinterpret_cast<char *>(words) + (code >> 5));
    return atomicAdd(word, static_cast<uint32_t>(by) << code % 32) >> code % 32 & mask;
  }

  template <int SIGN> __device__ uint64_t reach(uint32_t counter) {
    if (args.scans || counter <= TALLY_EMPTY_DIAGONAL_COUNTER)
      return 0;
    const uint32_t others =
        change(counter_code(args, args.counter_words, counter), SIGN) - (SIGN < 0);
    return others == 0 ? tally_peak_increment(counter) : 0;
  }

  __device__ uint64_t scan_peaks() const {
    int on_diagonal = TALLY_EMPTY_COUNTER, off_diagonal = TALLY_EMPTY_COUNTER;
    TALLY_UNROLL_SOME
    for (int word = part; word < args.counter_words; word += lanes) {
      const uint32_t counters = words[static_cast<ptrdiff_t>(word * args.warp_columns)];
      for (int shift = 0; shift < 32; shift += args.counter_bits) {
        const int counter = static_cast<int>(counters >> shift & mask);
        on_diagonal = tally_max(on_diagonal, counter & 1 ? counter : 0);
        off_diagonal = tally_max(off_diagonal, counter & 1 ? 0 : counter);
      }
    }
    for (int other = args.warp_columns; other < WARP; other *= 2) {
      on_diagonal = tally_max(on_diagonal, warp_read(on_diagonal, lane_in_warp() ^ other));
      off_diagonal = tally_max(off_diagonal, warp_read(off_diagonal, lane_in_warp() ^ other));
    }
    warp_sync();
    const auto as_sum = [](int counter) {
      return (counter - TALLY_EMPTY_COUNTER) / TALLY_COUNTER_STEP * tally_peak_increment(counter);
    };
    return as_sum(on_diagonal) + as_sum(off_diagonal);
  }

  const TallySlideArguments &args;
  uint32_t *words;
  int lanes, part;
  uint32_t mask;
  uint64_t total = 0;
};

// With many levels, few histograms fit. A small window needs none: a pair's count is the number of
// equal pairs in it.
class MatchedWindow {
public:
  __device__ MatchedWindow(const TallySlideArguments &arguments, uint32_t * /*memory*/)
      : args(arguments) {}

  // The window's other rows lie above one that enters, and below one that leaves.
  template <int SIGN> __device__ void move_row(const uint32_t *row, int width, int others) {
    const uint32_t off_diagonal = counter_code(args, 0, args.pass.diagonal_bins);
    for (int start = 0; start < width; start += BATCH) {
      uint32_t codes[BATCH], counts[BATCH];
      TALLY_UNROLL
      for (int i = 0; i < BATCH; i++) {
        codes[i] = start + i < width ? __ldg(row + start + i) : uint32_t{TALLY_NO_COUNTER};
        counts[i] = 1;
        TALLY_UNROLL
        for (int before = 0; before < i; before++)
          counts[i] += codes[before] == codes[i];
      }
      const uint32_t *other = row;
      for (int y = 0; y <= others; y++, other -= SIGN * args.windows.plane.rect.width)
        for (int x = 0; x < (y > 0 ? width : start); x++) {
          const uint32_t code = __ldg(other + x);
          TALLY_UNROLL
          for (int i = 0; i < BATCH; i++)
            counts[i] += code == codes[i];
        }
      TALLY_UNROLL
      for (int i = 0; i < BATCH; i++)
        if (codes[i] != TALLY_NO_COUNTER)
          total +=
              static_cast<uint64_t>(SIGN) *
              __ldg(args.pass.increments + (TALLY_EMPTY_COUNTER + TALLY_COUNTER_STEP * counts[i] +
                                            (codes[i] < off_diagonal)));
    }
  }

  __device__ uint64_t sum() const { return total; }

  __device__ static bool leads() { return true; }

private:
  static constexpr int BATCH = TALLY_SLIDE_BATCH;

  const TallySlideArguments &args;
  uint64_t total = 0;
};

// Moves the rows of every plane that leave or enter when the window's top moves from `old_top` to
// `top`.
template <int SIGN, typename Histogram>
TALLY_INLINE void move_rows(Histogram &histogram, const TallySlideArguments &args, int group, int x,
                            int old_top, int top) {
  const TallyWindowGrid &windows = args.windows;
  const int planes = windows.shape.group_size * args.pass.taps, pitch = windows.plane.rect.width;
  for (int plane = group * planes; plane < (group + 1) * planes; plane++) {
    const TallyPairSpan &span = windows.shape.spans[plane >> (args.pass.taps - 1)];
    const int first = SIGN > 0 ? tally_max(top, old_top + span.height) : old_top;
    const int end = SIGN > 0 ? top + span.height : tally_min(top, old_top + span.height);
    const uint32_t *row =
        args.codes + (static_cast<size_t>(plane) * windows.plane.rect.height + first) * pitch + x;
    for (int y = first; y < end; y++, row += pitch)
      histogram.template move_row<SIGN>(row, span.width,
                                        SIGN > 0 ? y - top : old_top + span.height - 1 - y);
  }
  // No counter may go below zero or overflow, so all lanes finish one kind of change first.
  warp_sync();
}

template <typename Histogram>
TALLY_INLINE void slide_strips(const TallySlideArguments &args, uint32_t *memory) {
  const TallyWindowGrid &windows = args.windows;
  const int step = windows.shape.step, across = tally_divide_up(windows.columns, args.warp_columns);
  const int strips = across * tally_divide_up(windows.rows, windows.strip_rows);
  for (int task = args.first_task + static_cast<int>(blockIdx.x); task < args.end_task;
       task += static_cast<int>(gridDim.x)) {
    const int group = task / strips, top = task % strips / across * windows.strip_rows;
    const int column = task % across * args.warp_columns + lane_in_warp() % args.warp_columns;
    const int x = tally_min(column, windows.columns - 1) * step;
    uint64_t *out =
        windows.sums +
        (static_cast<size_t>(group * windows.words + args.pass.word) * windows.rows + top) *
            windows.columns +
        column;
    Histogram histogram(args, memory);
    for (int row = top; row < tally_min(top + windows.strip_rows, windows.rows);
         row++, out += windows.columns) {
      if (row > top)
        move_rows<-1>(histogram, args, group, x, (row - 1) * step, row * step);
      move_rows<1>(histogram, args, group, x,
                   row > top ? (row - 1) * step : row * step - windows.shape.window, row * step);
      const uint64_t sum = histogram.sum();
      if (histogram.leads() && column < windows.columns)
        *out = sum;
    }
  }
}

TALLY_INLINE uint32_t *spilled_histograms(const TallySlideArguments &args) {
  return args.spill + static_cast<size_t>(blockIdx.x) * args.warp_columns * args.histogram_words;
}

TALLY_KERNEL(WARP) slide_histograms(TALLY_ARGUMENTS(TallySlideArguments) args) {
  slide_strips<SlidingHistogram<false>>(args, shared_memory<uint32_t>());
}

TALLY_KERNEL(WARP) slide_peaks(TALLY_ARGUMENTS(TallySlideArguments) args) {
  slide_strips<SlidingHistogram<true>>(args, shared_memory<uint32_t>());
}

TALLY_KERNEL(WARP) slide_spilled_histograms(TALLY_ARGUMENTS(TallySlideArguments) args) {
  slide_strips<SlidingHistogram<false>>(args, spilled_histograms(args));
}

TALLY_KERNEL(WARP) slide_spilled_peaks(TALLY_ARGUMENTS(TallySlideArguments) args) {
  slide_strips<SlidingHistogram<true>>(args, spilled_histograms(args));
}

TALLY_KERNEL(WARP) slide_matches(TALLY_ARGUMENTS(TallySlideArguments) args) {
  slide_strips<MatchedWindow>(args, nullptr);
}
