// The lens's kernels: each pixel's blur, the steps before and after stamping, and surveys.
#include "cuda/lens/arguments.h"
#include "cuda/light/pixels.cuh"
#include "cuda/patterns/histogram.cuh"
#include "cuda/stamps/convolving.cuh"
#include "cuda/stamps/emitting.cuh"
#include "cuda/stamps/exposing.cuh"

TALLY_KERNEL(TALLY_PIXEL_THREADS) read_blurs(TALLY_ARGUMENTS(TallyLensArguments) args) {
  for_own_pixel(args.frame.pixels, [&](int at, int x, int y) {
    args.blurs.raw[at] = tally_raw_blur(&args.plan, &args.frame, x, y);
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

TALLY_KERNEL(TALLY_ROW_THREADS) expose_lens_slices(TALLY_ARGUMENTS(TallyLensArguments) args) {
  expose_slices(
      args.stamping,
      [&](const int64_t *sums, TallyExposure *exposure) {
        tally_lens_expose(&args.stamping.plan, sums, exposure);
      },
      [&](int x, int y, TallyExposure exposure) {
        tally_lens_develop(&args.plan, &args.frame, &args.blurs, x, y, exposure);
      });
}

TALLY_KERNEL(TALLY_ROW_THREADS) sum_lens_rows(TALLY_ARGUMENTS(TallyEvenLensArguments) args) {
  const TallyLensFrame &frame = args.frame;
  sum_source_rows(args.convolving, [&](int x, int y) {
    const size_t at = tally_nearest_index(frame.pixels, x, y);
    return tally_blurred_emitter(
        &args.plan, &frame, tally_decode(&args.plan.coding, frame.image, at), args.plan.lowest_blur,
        at, !tally_rect_contains(frame.pixels, x, y));
  });
}

TALLY_KERNEL(TALLY_PIXEL_THREADS) expose_even_lens(TALLY_ARGUMENTS(TallyEvenLensArguments) args) {
  for_convolved_cell(args.convolving, [&](int x, int y, const int64_t *sums) {
    TallyExposure exposure = {};
    tally_lens_expose(&args.convolving.plan, sums, &exposure);
    tally_lens_develop(&args.plan, &args.frame, nullptr, x, y, exposure);
  });
}

TALLY_KERNEL(TALLY_PIXEL_THREADS) find_lens_sharpness(TALLY_ARGUMENTS(TallyLensArguments) args) {
  for_own_pixel(args.frame.cells, [&](int at, int x, int y) {
    static_cast<uint8_t *>(args.frame.result)[at] =
        tally_sharpness_at(&args.plan, &args.frame, x, y);
  });
}

TALLY_KERNEL(TALLY_PIXEL_THREADS) count_footing(TALLY_ARGUMENTS(TallyLensSurveyArguments) args) {
  BlockHistogram histogram(shared_memory<uint32_t>(), TALLY_FOOTING_BINS, args.counts);
  for_own_pixel(args.cells, [&](int, int x, int y) {
    const int bin = tally_footing_bin(&args.footing, static_cast<const float *>(args.input),
                                      args.pixels, x * args.step, y * args.step);
    if (bin >= 0)
      histogram.add(bin);
  });
  histogram.flush();
}

TALLY_KERNEL(TALLY_PIXEL_THREADS) count_noise(TALLY_ARGUMENTS(TallyLensSurveyArguments) args) {
  BlockHistogram histogram(shared_memory<uint32_t>(), TALLY_NOISE_COUNTS, args.counts);
  for_own_pixel(args.cells, [&](int, int x, int y) {
    int bins[TALLY_NOISE_KINDS];
    if (tally_measure_noise(&args.coding, args.input, args.pixels, x * args.step, y * args.step,
                            bins))
      for (const int bin : bins)
        histogram.add(bin);
  });
  histogram.flush();
}
