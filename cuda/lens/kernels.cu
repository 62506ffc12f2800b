// The lens's kernels: each pixel's blur, and the steps before and after stamping.
#include "cuda/lens/arguments.h"
#include "cuda/light/pixels.cuh"
#include "cuda/stamps/emitting.cuh"
#include "cuda/stamps/exposing.cuh"

TALLY_KERNEL(TALLY_PIXEL_THREADS) read_blurs(TALLY_ARGUMENTS(TallyLensArguments) args) {
  for_own_pixel(args.frame.pixels, [&](int at, int, int) {
    args.blurs.raw[at] = static_cast<int16_t>(tally_raw_blur(&args.plan, &args.frame, at));
  });
}

TALLY_KERNEL(TALLY_PIXEL_THREADS) snap_blurs(TALLY_ARGUMENTS(TallyLensArguments) args) {
  for_own_pixel(args.frame.pixels, [&](int at, int x, int y) {
    args.blurs.snapped[at] = tally_snapped_blur(&args.plan, &args.frame, args.blurs.raw, x, y);
  });
}

TALLY_KERNEL(TALLY_PIXEL_THREADS) find_blur_ranges(TALLY_ARGUMENTS(TallyLensArguments) args) {
  for_own_pixel(tally_blur_blocks(args.blurs.rect),
                [&](int, int column, int row) { tally_set_blur_range(&args.blurs, column, row); });
}

TALLY_KERNEL(TALLY_PIXEL_THREADS) find_blur_floors(TALLY_ARGUMENTS(TallyLensArguments) args) {
  for_own_pixel(tally_blur_blocks(args.blurs.rect), [&](int, int column, int row) {
    tally_set_blur_floor(&args.blurs, args.plan.lowest_blur, column, row);
  });
}

TALLY_KERNEL(TALLY_PATCH_THREADS) find_lens_emitters(TALLY_ARGUMENTS(TallyLensArguments) args) {
  list_emitters(args.stamping, [&](int layer, int x, int y) {
    return tally_lens_emitter(&args.plan, &args.frame, &args.blurs, layer, x, y);
  });
}

TALLY_KERNEL(TALLY_ROW_THREADS) expose_lens_slice(TALLY_ARGUMENTS(TallyLensArguments) args) {
  expose_slice(
      args.stamping,
      [&](const int64_t *sums, TallyExposure *exposure) {
        tally_lens_expose(&args.stamping.plan, sums, exposure);
      },
      [&](int x, int y, TallyExposure exposure) {
        tally_lens_develop(&args.plan, &args.frame, x, y, exposure);
      });
}
