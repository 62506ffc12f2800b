// The three passes of a forward warp.
#pragma once

#include "cuda/patterns/scatter.cuh"
#include "cuda/splat/pixels.cuh"

// Calls visit(x, y, weight, cell) for each cell that the source lands on.
template <typename Visit>
TALLY_INLINE void for_corners(const TallyLanding &landing, TallyFlight flight, Visit visit) {
  TALLY_UNROLL
  for (int corner = 0; corner < 4; corner++) {
    int x, y;
    const int weight = tally_corner_weight(flight, corner, landing.rect, &x, &y);
    if (weight > 0)
      visit(x, y, weight, tally_rect_index(landing.rect, x, y));
  }
}

TALLY_KERNEL(TALLY_SPLAT_THREADS) find_nearest(TALLY_ARGUMENTS(TallyWarpArguments) args) {
  for_own_pixel(args.frame.pixels, [&](int, int x, int y) {
    const TallyFlight flight = tally_flight_of(&args.plan, &args.frame, x, y);
    for_corners(args.landing, flight, [&](int, int, int, size_t cell) {
      atomicMax(&args.landing.nearest[cell], flight.nearness);
    });
  });
}

TALLY_KERNEL(TALLY_SPLAT_THREADS) land_sources(TALLY_ARGUMENTS(TallyWarpArguments) args) {
  for_own_pixel(args.frame.pixels, [&](int at, int from_x, int from_y) {
    const TallyFlight flight = tally_flight_of(&args.plan, &args.frame, from_x, from_y);
    const TallyLight light = tally_decode(&args.plan.coding, args.frame.image, at);
    uint64_t values[TALLY_MAX_CHANNELS];
    TALLY_UNROLL
    for (int i = 0; i < TALLY_MAX_CHANNELS; i++)
      values[i] = tally_warped_value(&args.plan, light, i);
    for_corners(args.landing, flight, [&](int x, int y, int weight, size_t cell) {
      const SumPlanes surface = {args.landing.rect,
                                 tally_sums_for(&args.plan, &args.landing, flight, cell) - cell};
      surface.add(x, y, weight, values, args.plan.channels);
    });
  });
}

TALLY_KERNEL(TALLY_SPLAT_THREADS) show_warped(TALLY_ARGUMENTS(TallyWarpArguments) args) {
  for_own_pixel(args.frame.cells, [&](int, int x, int y) {
    tally_show_warped(&args.plan, &args.frame, &args.landing, x, y);
  });
}
