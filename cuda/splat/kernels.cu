// The splat's kernels: gathering, the Gaussian, and the steps before and after stamping.
#include "cuda/splat/gather.cuh"
#include "cuda/splat/gaussian.cuh"
#include "cuda/stamps/convolving.cuh"
#include "cuda/stamps/emitting.cuh"
#include "cuda/stamps/exposing.cuh"

TALLY_KERNEL(TALLY_PATCH_THREADS) find_splat_emitters(TALLY_ARGUMENTS(TallySplatArguments) args) {
  list_emitters(args.stamping, [&](int, int x, int y) {
    return tally_splat_emitter(&args.plan, &args.frame, x, y);
  });
}

TALLY_KERNEL(TALLY_ROW_THREADS) expose_splats(TALLY_ARGUMENTS(TallySplatArguments) args) {
  expose_slices(
      args.stamping,
      [&](const int64_t *sums, TallyExposure *exposure) {
        tally_splat_expose(&args.stamping.plan, sums, exposure);
      },
      [&](int x, int y, TallyExposure exposure) {
        tally_splat_develop(&args.plan, &args.frame, x, y, exposure.light);
      });
}

TALLY_KERNEL(TALLY_ROW_THREADS) sum_splat_rows(TALLY_ARGUMENTS(TallyEvenSplatArguments) args) {
  sum_source_rows(args.convolving,
                  [&](int x, int y) { return tally_splat_emitter(&args.plan, &args.frame, x, y); });
}

TALLY_KERNEL(TALLY_PIXEL_THREADS)
expose_even_splats(TALLY_ARGUMENTS(TallyEvenSplatArguments) args) {
  for_convolved_cell(args.convolving, [&](int x, int y, const int64_t *sums) {
    TallyExposure exposure;
    tally_splat_expose(&args.convolving.plan, sums, &exposure);
    tally_splat_develop(&args.plan, &args.frame, x, y, exposure.light);
  });
}
