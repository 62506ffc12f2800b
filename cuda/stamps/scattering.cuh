// Adds the row differences of a round's stamps.
//
// A block takes a patch of sources, and the rows that they reach a band at a time. Their outlines
// overlap many times over, so it adds them up in shared memory and sends only the totals on. A few
// lone sources go straight to global memory instead.
#pragma once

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

template <int CHANNELS> struct Source {
  int x, y;
  int reach, middle_row; // the latter in `row_starts`
  int quarter;
  uint64_t values[CHANNELS];
};

// One plane of a patch's sources in one slice, and the rows that they are to be stamped on.
struct Task {
  int patch, slice, plane;
  TallyRect sources, reached;
};

template <int CHANNELS>
TALLY_INLINE Source<CHANNELS> load_source(const TallyStampArguments &args, const Task &task,
                                          int index) {
  const TallyStamping &plan = args.plan;
  const TallyEmitter emitter =
      args.emitters[static_cast<size_t>(task.patch) * TALLY_PATCH_THREADS + index];
  const TallyStamp stamp = plan.stamps[emitter.stamp + task.plane];
  Source<CHANNELS> source = {task.sources.x + index % TALLY_PATCH_WIDTH,
                             task.sources.y + index / TALLY_PATCH_WIDTH,
                             stamp.reach,
                             stamp.rows + stamp.reach,
                             stamp.quarter,
                             {}};
  TALLY_UNROLL
  for (int i = 0; i < CHANNELS; i++)
    source.values[i] = tally_emitted(&plan, emitter.light, task.plane + i, stamp.scale);
  return source;
}

// Calls add_span(dx, end_dx, dy, weight) for a folded stamp's rows from `top` to `end`. Each tap of
// its quarter stands for its mirror image too, which halves the loads and the products.
template <int CHANNELS, typename AddSpan>
TALLY_INLINE void for_spans(const TallyStamping &plan, const Source<CHANNELS> &source, int top,
                            int end, int first, int stride, AddSpan add_span) {
  const int32_t *starts = plan.row_starts + source.middle_row;
  const int base = __ldg(starts - source.reach);
  const auto start_of = [&](int dy) { return source.quarter + ((__ldg(starts + dy) - base) >> 1); };
  for (int side = top > 0 ? -1 : 1; side >= (end > 1 ? -1 : 1); side -= 2) {
    const int from = start_of(side > 0 ? top : 1 - end),
              to = start_of(side > 0 ? tally_min(end, 1) : 1 - tally_max(top, 1));
    TALLY_UNROLL_SOME
    for (int i = from + first; i < to; i += stride) {
      const TallyTap tap = load_tap(plan, i);
      add_span(tap.dx, 1 - tap.dx, tap.dy * side, tap.weight);
    }
  }
}

// Calls add(dx, dy, weight), or add_span(), for taps first, first + stride… of those that fall in
// `rows`. With CLIPS, those left of the cells come as one, and those right of them not at all.
template <bool CLIPS, int CHANNELS, typename Add, typename AddSpan>
TALLY_INLINE void for_taps(const TallyStampArguments &args, const Task &task,
                           const Source<CHANNELS> &source, TallyRect rows, int first, int stride,
                           Add add, AddSpan add_span) {
  const TallyStamping &plan = args.plan;
  const int top = tally_max(rows.y - source.y, -source.reach),
            end = tally_min(rows.y + rows.height - source.y, source.reach + 1);
  if (top >= end)
    return;
  if (!CLIPS && args.folded) {
    for_spans(plan, source, top, end, first, stride, add_span);
    return;
  }
  const int32_t *starts = plan.row_starts + source.middle_row;
  const auto add_run = [&](int from, int to) {
    TALLY_UNROLL_SOME
    for (int i = from + first; i < to; i += stride) {
      const TallyTap tap = load_tap(plan, i);
      add(tap.dx, tap.dy, tap.weight);
    }
  };
  // The whole patch clips alike, so that its lanes stay on one tap and in different banks.
  const TallyRect cells = args.cells, rect = task.sources;
  const int left = cells.x - (rect.x + rect.width - 1), right = cells.x + cells.width - rect.x;
  const bool clipped = CLIPS && (left > -source.reach || right <= source.reach + 1);
  if (!clipped)
    add_run(__ldg(starts + top), __ldg(starts + end));
  for (int dy = top; clipped && dy < end; dy++) {
    const int row = __ldg(starts + dy), next_row = __ldg(starts + dy + 1),
              from = first_tap_from(plan, row, next_row, left);
    if (from > row && first == 0)
      add(left, dy, __ldg(plan.running_weights + from - 1));
    add_run(from, first_tap_from(plan, from, next_row, right));
  }
}

template <int CHANNELS, bool CLIPS>
TALLY_INLINE void stamp_directly(const TallyStampArguments &args, const Task &task,
                                 bool has_source) {
  share_sparse_stamps(has_source, [&](int lane, int first, int stride) {
    const auto source =
        load_source<CHANNELS>(args, task, thread_in_block() - lane_in_warp() + lane);
    const auto add = [&](int dx, int dy, int32_t weight) {
      add_to_page(args, task.slice, task.plane, source.x + dx, source.y + dy, weight,
                  source.values);
    };
    for_taps<CLIPS>(args, task, source, task.reached, first, stride, add,
                    [&](int dx, int end_dx, int dy, int32_t weight) {
                      add(dx, dy, weight);
                      add(end_dx, dy, -weight);
                    });
  });
}

template <int CHANNELS, bool CLIPS>
TALLY_INLINE void stamp_in_bands(const TallyStampArguments &args, const Task &task, bool has_source,
                                 int most_rows) {
  Source<CHANNELS> source = {0, 0, -1, 0, 0, {}}; // which has no rows
  if (has_source)
    source = load_source<CHANNELS>(args, task, thread_in_block());
  const TallyRect reached = task.reached;
  const int rows = tally_divide_up(reached.height, tally_divide_up(reached.height, most_rows)),
            end = reached.y + reached.height;
  for (int top = reached.y; top < end; top += rows) {
    const BlockSums<CHANNELS> sums = {{reached.x, top, reached.width, tally_min(rows, end - top)},
                                      shared_memory<uint32_t>() + TALLY_TASK_WORDS};
    uint32_t *centre = sums.at(source.x, source.y);
    for_taps<CLIPS>(
        args, task, source, sums.rect, 0, 1,
        [&](int dx, int dy, int32_t weight) { sums.add(centre, dx, dy, weight, source.values); },
        [&](int dx, int end_dx, int dy, int32_t weight) {
          sums.add_span(centre, dx, end_dx, dy, weight, source.values);
        });
    sums.flush([&](int x, int y, const uint64_t(&totals)[CHANNELS]) {
      add_to_page(args, task.slice, task.plane, x, y, 1, totals);
    });
  }
}

template <int CHANNELS, bool CLIPS>
TALLY_INLINE void stamp_patch(const TallyStampArguments &args, int patch, int slice, int part) {
  const TallyPatchSlice own = patch_slice(args, patch, slice);
  const TallyRect cells = args.cells, sources = patch_rect(args, patch);
  TallyRect reached = tally_rect_grown(sources, own.reach);
  reached.width++; // for the difference that ends a row
  if (CLIPS)
    reached = tally_rect_intersect(reached, tally_rect_grown(cells, TALLY_CLIPPING_MARGIN));
  const TallyRect lit = tally_rect_intersect(reached, cells);
  reached.y = lit.y + lit.height * part / args.parts;
  reached.height = lit.y + lit.height * (part + 1) / args.parts - reached.y;
  if (reached.height == 0)
    return;
  const bool has_source =
      args.slices[static_cast<size_t>(patch) * TALLY_PATCH_THREADS + threadIdx.x] == slice;
  // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): only slices that light some cell are listed
  const int most_rows = args.shared_words / (reached.width * BlockSums<CHANNELS>::STRIDE);
  for (int plane = 0; plane < (CHANNELS > 1 ? 1 : args.plan.planes); plane++) {
    const Task task = {patch, slice, plane, sources, reached};
    if (own.sources < LEAST_SOURCES_TO_SHARE || most_rows == 0)
      stamp_directly<CHANNELS, CLIPS>(args, task, has_source);
    else
      stamp_in_bands<CHANNELS, CLIPS>(args, task, has_source, most_rows);
  }
}

// Tasks differ a thousandfold in cost, so each block takes another when it is free.
template <int CHANNELS, bool CLIPS> TALLY_INLINE void stamp_round(const TallyStampArguments &args) {
  const TallySliceSet of_round = args.counts->round_slices;
  const int left = static_cast<int>(args.counts->patches) - args.first_patch;
  const uint32_t tasks = tally_clamp(left, 0, args.most_patches) * args.parts;
  if (args.round > args.counts->last_round || blockIdx.x >= tasks)
    return;
  uint32_t *next_tasks = shared_memory<uint32_t>();
  for (int word = thread_in_block(); word < args.shared_words; word += block_threads())
    next_tasks[TALLY_TASK_WORDS + word] = 0;
  for (uint32_t task = blockIdx.x, turn = 0; task < tasks; turn ^= 1) {
    // Every task asks for one more, which leaves the count at zero for the next launch.
    if (thread_in_block() == 0)
      next_tasks[turn] = gridDim.x + atomicInc(&args.counts->tasks_taken, tasks - 1);
    const TallyPatch patch = args.patches[args.first_patch + task / args.parts];
    __syncthreads();
    for_slices(patch.slices & of_round, [&](int slice) {
      stamp_patch<CHANNELS, CLIPS>(args, patch.index, slice, static_cast<int>(task % args.parts));
    });
    task = next_tasks[turn];
  }
}
