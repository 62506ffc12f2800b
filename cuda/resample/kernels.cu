// A thread gathers each pixel of the result. Only pictures of doubles use any.
#include "cuda/light/pixels.cuh"
#include "cuda/resample/arguments.h"

TALLY_INLINE void resample_part(const TallyResampleArguments &args, TallySampleType type) {
  for_own_pixel(args.part,
                [&](int, int x, int y) { tally_resample_pixel(&args.tile, type, x, y); });
}

TALLY_KERNEL(TALLY_PIXEL_THREADS) resample_bytes(TALLY_ARGUMENTS(TallyResampleArguments) args) {
  resample_part(args, TALLY_U8);
}

TALLY_KERNEL(TALLY_PIXEL_THREADS) resample_any(TALLY_ARGUMENTS(TallyResampleArguments) args) {
  if (args.tile.plan.type == TALLY_F64)
    resample_part(args, TALLY_F64);
  else
    resample_part(args, args.tile.plan.type);
}
