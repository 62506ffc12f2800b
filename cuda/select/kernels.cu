// Selecting by texture. A thread owns a cell or a whole patch, so none meets a write conflict.
#include "cuda/light/pixels.cuh"
#include "cuda/select/arguments.h"

TALLY_KERNEL(TALLY_PIXEL_THREADS) count_marked(TALLY_ARGUMENTS(TallyMarkingWork) work) {
  for_own_pixel(work.patches, [&](int, int x, int y) { tally_count_marked(&work, x, y); });
}

TALLY_KERNEL(TALLY_PIXEL_THREADS) blur_lumas(TALLY_ARGUMENTS(TallyBlurArguments) args) {
  for_own_pixel(args.work.cells,
                [&](int, int x, int y) { tally_blur_luma_at(&args.work, args.scale, x, y); });
}

TALLY_KERNEL(TALLY_PIXEL_THREADS) sum_patches(TALLY_ARGUMENTS(TallySummingWork) work) {
  for_own_pixel(work.patches, [&](int, int x, int y) { tally_sum_patch(&work, x, y); });
}

TALLY_KERNEL(TALLY_PIXEL_THREADS) outline_cells(TALLY_ARGUMENTS(TallyOutliningWork) work) {
  for_own_pixel(work.cells, [&](int, int x, int y) { tally_outline_at(&work, x, y); });
}
