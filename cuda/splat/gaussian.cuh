// A Gaussian in three steps: light becomes integers, which are summed along rows and then down
// columns. A thread sums a run of cells, so that each value it loads serves all of them. No step
// uses shared memory, and each fills the whole of the array that the next one reads.
#pragma once

#include "cuda/light/pixels.cuh"
#include "cuda/splat/arguments.h"

constexpr int RUN = TALLY_GAUSSIAN_RUN;

template <typename T> struct alignas(16) Run { T at[RUN]; };

// `load(run, i)` gives the ith value of a run, counting runs from the first cell's first tap.
template <typename Load>
TALLY_INLINE Run<int64_t> sum_run(const TallyGaussian &gaussian, Load load) {
  Run<int64_t> sums = {};
  Run<uint32_t> earlier = {};
  for (int run = 0; run < tally_gaussian_runs(gaussian.reach); run++) {
    const Run<uint32_t> weights = reinterpret_cast<const Run<uint32_t> *>(gaussian.weights)[run];
    int64_t values[RUN], any = 0;
    TALLY_UNROLL
    for (int i = 0; i < RUN; i++)
      any |= values[i] = load(run, i);
    if (any != 0) { // above a threshold, most of a picture is dark
      TALLY_UNROLL
      for (int i = 0; i < RUN; i++) {
        TALLY_UNROLL
        for (int cell = 0; cell < RUN; cell++)
          sums.at[cell] += values[i] * (i >= cell ? weights : earlier).at[(RUN + i - cell) % RUN];
      }
    }
    earlier = weights;
  }
  return sums;
}

// A row holds the first value of each run, then the second of each, and so on. Threads that sum
// neighbouring runs then load neighbouring words.
TALLY_KERNEL(TALLY_PIXEL_THREADS) emit_gaussian(TALLY_ARGUMENTS(TallyGaussianArguments) args) {
  const TallyRect around = args.around;
  for_own_pixel({0, 0, around.width, around.height}, [&](int at, int x, int y) {
    const int place = at - x + x % RUN * (around.width / RUN) + x / RUN;
    tally_gaussian_emit(&args.plan, &args.gaussian, &args.frame, around.x + x, around.y + y,
                        args.values + place, tally_rect_area(around));
  });
}

// The channels' planes follow each other, so they are simply more rows.
TALLY_KERNEL(TALLY_GAUSSIAN_THREADS)
sum_gaussian_rows(TALLY_ARGUMENTS(TallyGaussianArguments) args) {
  const int at = args.first_block * TALLY_GAUSSIAN_THREADS + thread_in_grid();
  const int row = at / args.runs_across, spacing = args.around.width / RUN;
  if (row >= args.around.height * tally_coding_bands(&args.plan.coding))
    return;
  const int64_t *first =
      args.values + static_cast<size_t>(row) * args.around.width + at % args.runs_across;
  Run<int64_t> sums =
      sum_run(args.gaussian, [&](int run, int i) { return first[i * spacing + run]; });
  TALLY_UNROLL
  for (int64_t &sum : sums.at)
    sum = tally_gaussian_rescale(sum);
  reinterpret_cast<Run<int64_t> *>(args.row_sums)[at] = sums;
}

// A block's warps lie one below another, and so find most of their values in the cache.
TALLY_KERNEL(TALLY_GAUSSIAN_THREADS)
sum_gaussian_columns(TALLY_ARGUMENTS(TallyGaussianArguments) args) {
  const TallyRect cells = args.frame.cells,
                  block = tally_block_of(cells, TALLY_GAUSSIAN_WIDTH, TALLY_GAUSSIAN_HEIGHT,
                                         args.first_block + static_cast<int>(blockIdx.x));
  const int x = block.x + thread_in_block() % TALLY_GAUSSIAN_WIDTH,
            top = block.y + thread_in_block() / TALLY_GAUSSIAN_WIDTH * RUN;
  if (!tally_rect_contains(cells, x, top))
    return;
  const size_t pitch = static_cast<size_t>(args.runs_across) * RUN;
  int64_t sums[RUN][4] = {};
  for (int channel = 0; channel < tally_coding_bands(&args.plan.coding); channel++) {
    const int64_t *first =
        args.row_sums + (channel * args.around.height + top - cells.y) * pitch + (x - cells.x);
    const Run<int64_t> column =
        sum_run(args.gaussian, [&](int run, int i) { return first[(run * RUN + i) * pitch]; });
    TALLY_UNROLL
    for (int cell = 0; cell < RUN; cell++)
      sums[cell][channel] = column.at[cell];
  }
  const int bottom = tally_min(top + RUN, cells.y + cells.height);
  const bool last = args.gaussian.size == args.plan.sizes - 1;
  for (int y = top; args.totals && y < bottom; y++)
    for (int channel = 0; channel < tally_coding_bands(&args.plan.coding); channel++) {
      int64_t &sum = sums[y - top][channel],
              &total =
                  args.totals[channel * tally_rect_area(cells) + tally_rect_index(cells, x, y)];
      if (last)
        sum += total;
      else if (sum != 0)
        total += sum;
    }
  for (int y = top; last && y < bottom; y++)
    tally_gaussian_develop(&args.plan, &args.gaussian, &args.frame, x, y, sums[y - top]);
}
