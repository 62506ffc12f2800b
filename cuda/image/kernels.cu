// The kernels for sources and sinks that are on the GPU.
#include "cuda/image/arguments.h"
#include "cuda/kernel.cuh"

TALLY_KERNEL(TALLY_IMAGE_THREADS) copy_samples(TALLY_ARGUMENTS(TallyCopy) copy) {
  const int pixel = thread_in_grid();
  if (pixel < copy.width * copy.height)
    tally_copy_pixel(&copy, copy.to.sample_size, pixel % copy.width, pixel / copy.width);
}

TALLY_KERNEL(TALLY_IMAGE_THREADS) read_mask(TALLY_ARGUMENTS(TallyMaskArguments) args) {
  const TallyRect rect = args.rect;
  const int pixel = thread_in_grid();
  if (pixel >= rect.width * rect.height)
    return;
  bool kept =
      tally_rect_contains(args.within, rect.x + pixel % rect.width, rect.y + pixel / rect.width);
  TALLY_UNROLL
  for (int i = 0; i < 2; i++)
    kept = kept && (!args.parts[i] || tally_mask_keeps(&args.rules[i], args.parts[i], pixel));
  args.kept[pixel] = kept;
}
