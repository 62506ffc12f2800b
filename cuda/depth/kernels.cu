// Making maps. Every pass gathers, so a thread for each cell or pixel meets no write conflict.
#include "cuda/depth/arguments.h"
#include "cuda/light/pixels.cuh"

TALLY_KERNEL(TALLY_PIXEL_THREADS) average_cells(TALLY_ARGUMENTS(TallyAveragingWork) work) {
  for_own_pixel(work.cells, [&](int, int x, int y) { tally_average_cell(&work, x, y); });
}

TALLY_KERNEL(TALLY_PIXEL_THREADS) refine_cells(TALLY_ARGUMENTS(TallyPassArguments) args) {
  for_own_pixel(tally_pass_area(&args.work, args.pass),
                [&](int, int x, int y) { tally_refine_at(&args.work, args.pass, x, y); });
}

TALLY_KERNEL(TALLY_PIXEL_THREADS) find_seeds(TALLY_ARGUMENTS(TallySeedingWork) work) {
  for_own_pixel(work.patches, [&](int, int x, int y) { tally_seed_patch(&work, x, y); });
}

TALLY_KERNEL(TALLY_PIXEL_THREADS) spread_seeds(TALLY_ARGUMENTS(TallySpreadingWork) work) {
  for_own_pixel(work.part, [&](int, int x, int y) { tally_spread_at(&work, x, y); });
}

TALLY_KERNEL(TALLY_PIXEL_THREADS) enlarge_cells(TALLY_ARGUMENTS(TallyEnlargingWork) work) {
  for_own_pixel(work.pixels, [&](int, int x, int y) { tally_enlarge_at(&work, x, y); });
}
