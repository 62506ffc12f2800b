// Sources, their stamps' row differences, and the running sums that turn those into light.
#pragma once

#include "cuda/patterns/scatter.cuh"
#include "cuda/splat/pixels.cuh"

TALLY_KERNEL(TALLY_SPLAT_THREADS) read_blurs(TALLY_ARGUMENTS(TallyScatterArguments) args) {
  for_own_pixel(args.frame.pixels, [&](int at, int, int) {
    args.raw_blurs[at] = static_cast<int16_t>(tally_raw_blur(&args.plan, &args.frame, at));
  });
}

TALLY_KERNEL(TALLY_SPLAT_THREADS) snap_blurs(TALLY_ARGUMENTS(TallyScatterArguments) args) {
  for_own_pixel(args.frame.pixels, [&](int at, int x, int y) {
    args.blurs[at] = tally_snapped_blur(&args.plan, &args.frame, args.raw_blurs, x, y);
  });
}

// The layer is blockIdx.y.
TALLY_KERNEL(TALLY_SPLAT_THREADS) find_emitters(TALLY_ARGUMENTS(TallyScatterArguments) args) {
  for_own_pixel(args.around, [&](int at, int x, int y) {
    const TallyEmitter emitter =
        tally_emitter_at(&args.plan, &args.frame, args.blurs, static_cast<int>(blockIdx.y), x, y);
    const size_t place = blockIdx.y * tally_rect_area(args.around) + at;
    args.slices[place] = static_cast<uint8_t>(emitter.stamp == TALLY_NO_STAMP
                                                  ? int{TALLY_NO_SLICE}
                                                  : args.plan.stamps[emitter.stamp].slice);
    if (emitter.stamp != TALLY_NO_STAMP)
      args.emitters[place] = emitter;
  });
}

// A difference left of the cells still counts for all of its row, so it goes into the first.
TALLY_INLINE void stamp_emitter(const TallyScatterArguments &args, TallyEmitter emitter, int x,
                                int y, int first, int stride) {
  const TallyScatter &plan = args.plan;
  const TallyRect cells = args.frame.cells;
  const int count = plan.planes > 1 ? 1 : plan.channels;
  for (int plane = 0; plane < plan.planes; plane++) {
    const TallyStamp stamp = plan.stamps[emitter.stamp + plane];
    const int top = tally_max(cells.y - y, -stamp.reach),
              end = tally_min(cells.y + cells.height - y, stamp.reach + 1);
    if (top >= end || x + stamp.reach < cells.x || x - stamp.reach >= cells.x + cells.width)
      continue;
    uint64_t values[TALLY_MAX_CHANNELS];
    TALLY_UNROLL
    for (int i = 0; i < TALLY_MAX_CHANNELS; i++)
      values[i] = i < count ? tally_emitted(&plan, emitter.light, plane + i, stamp.scale) : 0;
    const SumPlanes planes = {cells, args.sums + plane * tally_rect_area(cells)};
    const int32_t *rows = plan.row_starts + stamp.rows + stamp.reach;
    for (int i = rows[top] + first, last = rows[end]; i < last; i += stride) {
      const TallyTap tap = plan.taps[i];
      planes.add(tally_max(x + tap.dx, cells.x), y + tap.dy, tap.weight, values, count);
    }
  }
}

TALLY_KERNEL(TALLY_SPLAT_THREADS) stamp_slice(TALLY_ARGUMENTS(TallyScatterArguments) args) {
  const TallyRect around = args.around;
  const size_t layer = blockIdx.y * tally_rect_area(around);
  const int own = thread_in_grid();
  share_sparse_stamps(own < around.width * around.height && args.slices[layer + own] == args.slice,
                      [&](int lane, int first, int stride) {
                        const int at = own - lane_in_warp() + lane;
                        stamp_emitter(args, args.emitters[layer + at], around.x + at % around.width,
                                      around.y + at / around.width, first, stride);
                      });
}

// A warp runs along each row, and leaves its sums zero for the next slice. The last slice develops.
TALLY_KERNEL(TALLY_SPLAT_THREADS) expose_slice(TALLY_ARGUMENTS(TallyScatterArguments) args) {
  const TallyRect cells = args.frame.cells;
  const int y = thread_in_grid() / WARP;
  uint64_t before[TALLY_MAX_CHANNELS] = {};
  for (int x = lane_in_warp(); y < cells.height && x - lane_in_warp() < cells.width; x += WARP) {
    const size_t at = static_cast<size_t>(y) * cells.width + x;
    uint64_t changes[TALLY_MAX_CHANNELS], any = 0;
    TALLY_UNROLL
    for (int i = 0; i < TALLY_MAX_CHANNELS; i++) {
      changes[i] = i < args.plan.channels && x < cells.width
                       ? args.sums[i * tally_rect_area(cells) + at]
                       : 0;
      any |= changes[i] | before[i];
    }
    if (args.slice > 0 && !warp_ballot(any != 0))
      continue;
    int64_t sums[TALLY_MAX_CHANNELS] = {};
    TALLY_UNROLL
    for (int i = 0; i < TALLY_MAX_CHANNELS; i++) {
      if (changes[i])
        args.sums[i * tally_rect_area(cells) + at] = 0;
      if (i < args.plan.channels) {
        sums[i] = static_cast<int64_t>(before[i] + warp_prefix_sum(changes[i]));
        before[i] = warp_read(sums[i], WARP - 1);
      }
    }
    if (x >= cells.width)
      continue;
    TallyExposure exposure = args.exposures ? args.exposures[at] : TallyExposure{};
    tally_expose(&args.plan, sums, &exposure);
    if (args.slice > 0)
      args.exposures[at] = exposure;
    else
      tally_develop(&args.plan, &args.frame, cells.x + x, cells.y + y, exposure);
  }
}
