// Adds the row differences of one slice's stamps.
//
// A block takes a patch of sources and a band of the rows that they reach. Their outlines overlap
// many times over, so it adds them up in shared memory and sends only the totals on. A few lone
// sources go straight to global memory instead.
#pragma once

#include "cuda/patterns/scatter.cuh"
#include "cuda/splat/emitting.cuh"

constexpr int CROWD = 48; // sources in a patch

// Calls add(x, y, weight, values) for taps first, first + stride… of those that fall in `rows`.
template <int CHANNELS, typename Add>
TALLY_INLINE void for_taps(const TallyScatterArguments &args, const TallyPatch &patch, int source,
                           int plane, TallyRect rows, int first, int stride, Add add) {
  const TallyScatter &plan = args.plan;
  const TallyRect rect = patch_rect(args, patch.index);
  const int x = rect.x + source % TALLY_PATCH_WIDTH, y = rect.y + source / TALLY_PATCH_WIDTH;
  const TallyEmitter emitter =
      args.emitters[static_cast<size_t>(patch.index) * TALLY_PATCH_THREADS + source];
  const TallyStamp stamp = plan.stamps[emitter.stamp + plane];
  const int top = tally_max(rows.y - y, -stamp.reach),
            end = tally_min(rows.y + rows.height - y, stamp.reach + 1);
  if (top >= end)
    return;
  uint64_t values[CHANNELS];
  TALLY_UNROLL
  for (int i = 0; i < CHANNELS; i++)
    values[i] = tally_emitted(&plan, emitter.light, plane + i, stamp.scale);
  const int32_t *starts = plan.row_starts + stamp.rows + stamp.reach;
  const auto *taps = reinterpret_cast<const uint64_t *>(plan.taps);
  const int last = __ldg(starts + end);
  TALLY_UNROLL_SOME
  for (int i = __ldg(starts + top) + first; i < last; i += stride) {
    const uint64_t bits = __ldg(taps + i);
    TallyTap tap;
    memcpy(&tap, &bits, sizeof tap);
    add(x + tap.dx, y + tap.dy, tap.weight, values);
  }
}

template <int CHANNELS>
TALLY_INLINE void stamp_band(const TallyScatterArguments &args, TallyPatch patch, int band,
                             int plane) {
  const TallyRect cells = args.frame.cells;
  const SumPlanes planes = {cells, args.sums + plane * tally_rect_area(cells)};
  // A difference left of the cells still counts for all of its row, so it goes into the first.
  const auto add_globally = [&](int x, int y, int32_t weight, const uint64_t(&values)[CHANNELS]) {
    planes.add(tally_max(x, cells.x), y, weight, values);
  };
  const auto has_source = [&] {
    return args.slices[static_cast<size_t>(patch.index) * TALLY_PATCH_THREADS + threadIdx.x] ==
           args.slice;
  };
  if (patch.sources < CROWD || args.band_rows == 0) {
    if (band == 0)
      share_sparse_stamps(has_source(), [&](int lane, int first, int stride) {
        for_taps<CHANNELS>(args, patch, thread_in_block() - lane_in_warp() + lane, plane, cells,
                           first, stride, add_globally);
      });
    return;
  }
  const TallyRect reached = tally_rect_grown(patch_rect(args, patch.index), patch.reach);
  const int top = tally_max(reached.y, cells.y) + band * args.band_rows,
            end = tally_min(reached.y + reached.height, cells.y + cells.height);
  if (top >= end)
    return;
  const BlockSums<CHANNELS> sums = {
      {reached.x, top, reached.width + 1, tally_min(args.band_rows, end - top)},
      shared_memory<uint32_t>()};
  if (has_source())
    for_taps<CHANNELS>(args, patch, thread_in_block(), plane, sums.rect, 0, 1,
                       [&](int x, int y, int32_t weight, const uint64_t *values) {
                         sums.add(x, y, weight, values);
                       });
  sums.flush(
      [&](int x, int y, const uint64_t(&totals)[CHANNELS]) { add_globally(x, y, 1, totals); });
}

template <int CHANNELS> TALLY_INLINE void stamp_slice(const TallyScatterArguments &args) {
  const uint32_t patches = args.extents[args.slice].patches, tasks = patches * args.bands;
  if (blockIdx.x >= tasks)
    return;
  for (int word = thread_in_block(); word < args.shared_words; word += block_threads())
    shared_memory<uint32_t>()[word] = 0;
  __syncthreads();
  for (uint32_t task = blockIdx.x; task < tasks; task += gridDim.x)
    for (int plane = 0; plane < args.plan.planes; plane++)
      stamp_band<CHANNELS>(
          args, args.patches[static_cast<size_t>(args.slice) * args.patch_count + task % patches],
          static_cast<int>(task / patches), plane);
}

// For that many channels.
TALLY_KERNEL(TALLY_PATCH_THREADS) stamp_1(TALLY_ARGUMENTS(TallyScatterArguments) args) {
  stamp_slice<1>(args);
}

TALLY_KERNEL(TALLY_PATCH_THREADS) stamp_2(TALLY_ARGUMENTS(TallyScatterArguments) args) {
  stamp_slice<2>(args);
}

TALLY_KERNEL(TALLY_PATCH_THREADS) stamp_3(TALLY_ARGUMENTS(TallyScatterArguments) args) {
  stamp_slice<3>(args);
}

TALLY_KERNEL(TALLY_PATCH_THREADS) stamp_4(TALLY_ARGUMENTS(TallyScatterArguments) args) {
  stamp_slice<4>(args);
}

TALLY_KERNEL(TALLY_PATCH_THREADS) stamp_5(TALLY_ARGUMENTS(TallyScatterArguments) args) {
  stamp_slice<5>(args);
}
