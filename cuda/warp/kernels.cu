// The three passes of a forward warp.
#include "cuda/light/pixels.cuh"
#include "cuda/patterns/scatter.cuh"
#include "cuda/warp/arguments.h"

// Calls visit(x, y, weight, cell) for each cell that the source lands on.
template <typename Visit>
TALLY_INLINE void for_corners(const TallyLanding &landing, TallyMovedPixel moved, Visit visit) {
  TALLY_UNROLL
  for (int corner = 0; corner < 4; corner++) {
    int x, y;
    const int weight = tally_corner_weight(moved, corner, landing.rect, &x, &y);
    if (weight > 0)
      visit(x, y, weight, tally_rect_index(landing.rect, x, y));
  }
}

TALLY_INLINE void claim_cells(const TallyWarpArguments &args, const TallyLanding &landing, int x,
                              int y) {
  const TallyMovedPixel moved = tally_move_pixel(&args.plan, &args.frame, x, y);
  for_corners(landing, moved, [&](int, int, int, size_t cell) {
    atomicMax(&landing.nearest[cell], moved.nearness);
  });
}

TALLY_INLINE void land_source(const TallyWarpArguments &args, const TallyLanding &landing,
                              int from_x, int from_y, bool in_shared_memory) {
  const TallyMovedPixel moved = tally_move_pixel(&args.plan, &args.frame, from_x, from_y);
  const TallyLight light = tally_decode(&args.plan.coding, args.frame.image,
                                        tally_rect_index(args.frame.pixels, from_x, from_y));
  uint64_t values[TALLY_MAX_CHANNELS];
  TALLY_UNROLL
  for (int i = 0; i < TALLY_MAX_CHANNELS; i++)
    values[i] = tally_warped_value(&args.plan, light, i);
  for_corners(landing, moved, [&](int x, int y, int weight, size_t cell) {
    const SumPlanes surface = {
        landing.rect, tally_sums_for(&args.plan, &landing, moved, cell) - cell, in_shared_memory};
    surface.add(x, y, weight, values, args.plan.channels);
  });
}

TALLY_KERNEL(TALLY_PIXEL_THREADS) find_nearest(TALLY_ARGUMENTS(TallyWarpArguments) args) {
  for_own_pixel(args.frame.pixels,
                [&](int, int x, int y) { claim_cells(args, args.landing, x, y); });
}

TALLY_KERNEL(TALLY_PIXEL_THREADS) land_sources(TALLY_ARGUMENTS(TallyWarpArguments) args) {
  for_own_pixel(args.frame.pixels,
                [&](int, int x, int y) { land_source(args, args.landing, x, y, false); });
}

TALLY_KERNEL(TALLY_PIXEL_THREADS) mark_occupied(TALLY_ARGUMENTS(TallyWarpArguments) args) {
  for_own_pixel(tally_landing_blocks(&args.plan, args.landing.rect),
                [&](int at, int, int) { tally_mark_occupied(&args.plan, &args.landing, at); });
}

TALLY_KERNEL(TALLY_PIXEL_THREADS) show_warped(TALLY_ARGUMENTS(TallyWarpArguments) args) {
  for_own_pixel(args.shown, [&](int, int x, int y) {
    tally_show_warped(&args.plan, &args.frame, &args.landing, x, y);
  });
}

// If nothing leaves its row, a block makes all three passes over a run of one in shared memory.
TALLY_KERNEL(TALLY_PIXEL_THREADS) warp_sideways(TALLY_ARGUMENTS(TallyWarpArguments) args) {
  const TallyRect cells =
                      tally_block_of(args.frame.cells, args.run, 1, static_cast<int>(blockIdx.x)),
                  rect = tally_landing_rect(&args.plan, &args.frame, cells),
                  sources = tally_sources_of(&args.plan, &args.frame, rect);
  const int sums = rect.width * TALLY_WARP_SURFACES * args.plan.channels;
  auto *memory = shared_memory<uint64_t>();
  const TallyLanding landing = {rect, reinterpret_cast<uint32_t *>(memory + sums), memory, nullptr};
  const auto for_columns = [](int first, int count, auto visit) {
    for (int x = first + thread_in_block(); x < first + count; x += TALLY_PIXEL_THREADS)
      visit(x);
    __syncthreads();
  };
  for_columns(0, sums + tally_divide_up(rect.width, 2), [&](int at) { memory[at] = 0; });
  for_columns(sources.x, sources.width, [&](int x) { claim_cells(args, landing, x, cells.y); });
  for_columns(sources.x, sources.width,
              [&](int x) { land_source(args, landing, x, cells.y, true); });
  for_columns(cells.x, cells.width,
              [&](int x) { tally_show_warped(&args.plan, &args.frame, &landing, x, cells.y); });
}
