// From the voting pixels to sorted peaks.
#pragma once

#include "cuda/lines/arguments.h"
#include "cuda/patterns/histogram.cuh"
#include "cuda/patterns/row-counts.cuh"

TALLY_INLINE RowMask voting_mask(const TallyHoughArguments &args) {
  const TallyEdgePlan &plan = args.hough.edges;
  return {plan.width, plan.height, plan.mask_pitch, args.mask, args.row_starts};
}

TALLY_KERNEL(TALLY_HOUGH_THREADS) mark_voters(TALLY_ARGUMENTS(TallyHoughArguments) args) {
  const TallyEdgePlan &plan = args.hough.edges;
  const auto mark = [&](auto votes) {
    mark_rows(voting_mask(args), [&](int x, int y) {
      const size_t at = tally_pixel_at(&plan, x, y);
      return votes(at) && (!args.kept || args.kept[at]);
    });
  };
  if (args.sites)
    mark([&](size_t at) { return __ldg(args.sites + at) != 0; });
  else if (plan.type == TALLY_U8 && plan.bands == 1)
    mark([&](size_t at) {
      return tally_passes_threshold(&plan,
                                    static_cast<int>(tally_sample16(args.pixels, TALLY_U8, at)));
    });
  else
    mark([&](size_t at) {
      return tally_passes_threshold(&plan, tally_luma(&plan, plan.type, args.pixels, at));
    });
}

TALLY_KERNEL(TALLY_VOTE_THREADS) start_voter_rows(TALLY_ARGUMENTS(TallyHoughArguments) args) {
  start_rows(voting_mask(args), shared_memory<uint32_t>());
}

TALLY_KERNEL(TALLY_HOUGH_THREADS) list_voters(TALLY_ARGUMENTS(TallyHoughArguments) args) {
  list_rows(voting_mask(args), [&](uint32_t place, int x, int y) {
    args.points[place] = tally_point(&args.hough.edges, args.sites, x, y);
  });
}

// A block keeps a window of rows (z) of a few angles (x) in shared memory, and reads its share (y)
// of the points. So there is one accumulator, and blocks meet in it only when they flush.
TALLY_KERNEL(TALLY_VOTE_THREADS) vote(TALLY_ARGUMENTS(TallyHoughArguments) args) {
  const TallyHough &hough = args.hough;
  const int first_angle = args.first_angle + static_cast<int>(blockIdx.x) * TALLY_VOTE_ANGLES;
  const int skipped = static_cast<int>(blockIdx.z) * args.window_rows;
  TallyAngle angles[TALLY_VOTE_ANGLES];
  int64_t biases[TALLY_VOTE_ANGLES];
  const auto histogram_of = [&](int i) {
    const int angle = tally_min(first_angle + i, hough.angle_count - 1);
    angles[i] = hough.angles[angle];
    angles[i].first_row += skipped;
    angles[i].rows =
        first_angle + i == angle ? tally_clamp(angles[i].rows - skipped, 0, args.window_rows) : 0;
    biases[i] = tally_row_bias(hough.offset) -
                (static_cast<int64_t>(angles[i].first_row) << TALLY_RHO_BITS);
    return BlockHistogram(shared_memory<uint32_t>() + i * args.window_rows, angles[i].rows,
                          args.accumulator + tally_cell_at(&hough, angle, angles[i].first_row));
  };
  BlockHistogram histograms[TALLY_VOTE_ANGLES] = {histogram_of(0), histogram_of(1)};

  const uint32_t count = args.row_starts[hough.edges.height];
  TALLY_UNROLL_SOME
  for (uint32_t at = blockIdx.y * blockDim.x + threadIdx.x; at < count;
       at += gridDim.y * blockDim.x) {
    const uint64_t both = __ldg(reinterpret_cast<const uint64_t *>(args.points) + at);
    const TallyPoint point = {static_cast<uint32_t>(both), static_cast<uint32_t>(both >> 32)};
    TALLY_UNROLL
    for (int i = 0; i < TALLY_VOTE_ANGLES; i++) {
      const auto row =
          static_cast<uint32_t>(tally_row_of(angles[i].cosine, angles[i].sine, biases[i], point));
      if (row < static_cast<uint32_t>(angles[i].rows) && tally_votes_at(&hough, &angles[i], point))
        histograms[i].add(row);
    }
  }
  TALLY_UNROLL
  for (auto &histogram : histograms)
    histogram.flush();
}

// In any order, since they are sorted next.
TALLY_KERNEL(TALLY_HOUGH_THREADS) find_peaks(TALLY_ARGUMENTS(TallyHoughArguments) args) {
  const TallyHough &hough = args.hough;
  const int angle = static_cast<int>(blockIdx.y),
            row = hough.angles[angle].first_row + thread_in_grid();
  TallyPeak peak;
  if (thread_in_grid() < hough.angles[angle].rows &&
      args.accumulator[tally_cell_at(&hough, angle, row)] >= tally_least_votes(&hough) &&
      tally_find_peak(&hough, args.accumulator, angle, row, &peak))
    args.spare_peaks[atomicAdd(&args.result.counts->peaks, 1U)] = peak;
}

// No two peaks are equal, so a peak's place in its run is the number that precede it.
TALLY_KERNEL(TALLY_SORT_RUN) sort_peak_runs(TALLY_ARGUMENTS(TallyHoughArguments) args) {
  auto *run = shared_memory<TallyPeak>();
  const int first = static_cast<int>(blockIdx.x) * TALLY_SORT_RUN, own = thread_in_block();
  const int count = tally_min(TALLY_SORT_RUN, static_cast<int>(args.result.counts->peaks) - first);
  if (own < count)
    run[own] = args.spare_peaks[first + own];
  __syncthreads();
  if (own >= count)
    return;
  int place = first;
  for (int other = 0; other < count; other++)
    place += tally_peak_precedes(&run[other], &run[own]);
  args.peaks[place] = run[own];
}

// And its place in two runs merged is its place in its own, plus a binary search of the other.
TALLY_KERNEL(TALLY_HOUGH_THREADS) merge_peak_runs(TALLY_ARGUMENTS(TallyHoughArguments) args) {
  const int count = static_cast<int>(args.result.counts->peaks), own = thread_in_grid(),
            length = args.round;
  if (own >= count)
    return;
  const TallyPeak peak = args.spare_peaks[own];
  const int other = tally_min((own / length ^ 1) * length, count);
  int low = other, high = other + tally_min(length, count - other);
  while (low < high) {
    const int middle = low + (high - low) / 2;
    if (tally_peak_precedes(&args.spare_peaks[middle], &peak))
      low = middle + 1;
    else
      high = middle;
  }
  args.peaks[(own / length & ~1) * length + own % length + low - other] = peak;
}
