// Adds the row differences of one slice's stamps.
//
// A block takes a patch of sources and a band of the rows that they reach. Their outlines overlap
// many times over, so it adds them up in shared memory and sends only the totals on. A few lone
// sources go straight to global memory instead.
#include "cuda/patterns/scatter.cuh"
#include "cuda/stamps/emitting.cuh"

constexpr int LEAST_SOURCES_TO_SHARE = 48; // in a patch

TALLY_INLINE TallyTap load_tap(const TallyStamping &plan, int index) {
  const uint64_t bits = __ldg(reinterpret_cast<const uint64_t *>(plan.taps) + index);
  TallyTap tap;
  memcpy(&tap, &bits, sizeof tap);
  return tap;
}

TALLY_INLINE int first_tap_from(const TallyStamping &plan, int first, int last, int dx) {
  while (first < last) {
    const int middle = first + (last - first) / 2;
    if (load_tap(plan, middle).dx < dx)
      first = middle + 1;
    else
      last = middle;
  }
  return first;
}

// Calls add(x, y, weight, values) for taps first, first + stride… of those that fall in `rows`.
// With CLIPS, those left of the cells come as one, and those right of them not at all.
template <int CHANNELS, bool CLIPS, typename Add>
TALLY_INLINE void for_taps(const TallyStampArguments &args, const TallyPatch &patch, int source,
                           int plane, TallyRect rows, int first, int stride, Add add) {
  const TallyStamping &plan = args.plan;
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
  const auto add_run = [&](int from, int to) {
    TALLY_UNROLL_SOME
    for (int i = from + first; i < to; i += stride) {
      const TallyTap tap = load_tap(plan, i);
      add(x + tap.dx, y + tap.dy, tap.weight, values);
    }
  };
  // The whole patch clips alike, so that its lanes stay on one tap and in different banks.
  const TallyRect cells = args.cells;
  const int left = cells.x - (rect.x + rect.width - 1), right = cells.x + cells.width - rect.x;
  const bool clipped = CLIPS && (left > -stamp.reach || right <= stamp.reach + 1);
  if (!clipped)
    add_run(__ldg(starts + top), __ldg(starts + end));
  for (int dy = top; clipped && dy < end; dy++) {
    const int row = __ldg(starts + dy), next_row = __ldg(starts + dy + 1),
              from = first_tap_from(plan, row, next_row, left);
    if (from > row && first == 0)
      add(x + left, y + dy, __ldg(plan.running_weights + from - 1), values);
    add_run(from, first_tap_from(plan, from, next_row, right));
  }
}

template <int CHANNELS, bool CLIPS>
TALLY_INLINE void stamp_band(const TallyStampArguments &args, TallyPatch patch, int band,
                             int plane) {
  const TallyRect cells = args.cells;
  const SumPlanes planes = {cells, args.sums + plane * tally_rect_area(cells)};
  // A difference left of the cells still counts for all of its row, so it goes into the first.
  const auto add_globally = [&](int x, int y, int32_t weight, const uint64_t(&values)[CHANNELS]) {
    planes.add(tally_max(x, cells.x), y, weight, values);
  };
  const auto has_source = [&] {
    return args.slices[static_cast<size_t>(patch.index) * TALLY_PATCH_THREADS + threadIdx.x] ==
           args.slice;
  };
  if (patch.sources < LEAST_SOURCES_TO_SHARE || args.band_rows == 0) {
    if (band == 0)
      share_sparse_stamps(has_source(), [&](int lane, int first, int stride) {
        for_taps<CHANNELS, CLIPS>(args, patch, thread_in_block() - lane_in_warp() + lane, plane,
                                  cells, first, stride, add_globally);
      });
    return;
  }
  const TallyRect reached = tally_rect_grown(patch_rect(args, patch.index), patch.reach);
  const int top = tally_max(reached.y, cells.y) + band * args.band_rows,
            end = tally_min(reached.y + reached.height, cells.y + cells.height);
  if (top >= end)
    return;
  const TallyRect rows = {reached.x, top, reached.width + 1, tally_min(args.band_rows, end - top)};
  const BlockSums<CHANNELS> sums = {
      CLIPS ? tally_rect_intersect(rows, tally_rect_grown(cells, TALLY_CLIPPING_MARGIN)) : rows,
      shared_memory<uint32_t>()};
  if (has_source())
    for_taps<CHANNELS, CLIPS>(args, patch, thread_in_block(), plane, sums.rect, 0, 1,
                              [&](int x, int y, int32_t weight, const uint64_t *values) {
                                sums.add(x, y, weight, values);
                              });
  sums.flush(
      [&](int x, int y, const uint64_t(&totals)[CHANNELS]) { add_globally(x, y, 1, totals); });
}

template <int CHANNELS, bool CLIPS> TALLY_INLINE void stamp_slice(const TallyStampArguments &args) {
  const int left = static_cast<int>(args.extents[args.slice].patches) - args.first_patch;
  const uint32_t patches = tally_max(0, tally_min(left, args.most_patches)),
                 tasks = patches * args.bands;
  if (blockIdx.x >= tasks)
    return;
  for (int word = thread_in_block(); word < args.shared_words; word += block_threads())
    shared_memory<uint32_t>()[word] = 0;
  __syncthreads();
  for (uint32_t task = blockIdx.x; task < tasks; task += gridDim.x)
    for (int plane = 0; plane < args.plan.planes; plane++)
      stamp_band<CHANNELS, CLIPS>(args,
                                  args.patches[static_cast<size_t>(args.slice) * args.patch_count +
                                               args.first_patch + task % patches],
                                  static_cast<int>(task / patches), plane);
}

#define STAMP_KERNEL(name, channels, clips)                                                        \
  TALLY_KERNEL(TALLY_PATCH_THREADS) name(TALLY_ARGUMENTS(TallyStampArguments) args) {              \
    stamp_slice<channels, clips>(args);                                                            \
  }

// Even unused, clipping would slow a lens by 3%. Only a lens has five channels.
STAMP_KERNEL(stamp_1, 1, false)
STAMP_KERNEL(stamp_2, 2, false)
STAMP_KERNEL(stamp_3, 3, false)
STAMP_KERNEL(stamp_4, 4, false)
STAMP_KERNEL(stamp_5, 5, false)
STAMP_KERNEL(stamp_clipped_1, 1, true)
STAMP_KERNEL(stamp_clipped_2, 2, true)
STAMP_KERNEL(stamp_clipped_3, 3, true)
STAMP_KERNEL(stamp_clipped_4, 4, true)

// A block for each stamp, and a thread for each row.
TALLY_KERNEL(TALLY_UNFOLDING_THREADS) unfold_stamps(TALLY_ARGUMENTS(TallyUnfolding) work) {
  const TallyFoldedStamp stamp = work.stamps[blockIdx.x];
  for (int dy = thread_in_block() - stamp.reach; dy <= stamp.reach; dy += TALLY_UNFOLDING_THREADS)
    tally_unfold_row(&work, stamp, dy);
}
