// Float maps and surveys of extremes, for inputs that are on the GPU.
#include "cuda/light/pixels.cuh"

TALLY_INLINE float *values_at(const TallyMapConversion &work, size_t pixel) {
  return work.values + pixel * tally_map_bands(work.format.kind);
}

// As one kernel, these three would take so many registers that the usual one could not fill the
// GPU.
TALLY_KERNEL(TALLY_PIXEL_THREADS) convert_map(TALLY_ARGUMENTS(TallyMapConversion) work) {
  for_own_pixel(work.rect,
                [&](int at, int, int) { tally_convert_map_pixel(&work, at, values_at(work, at)); });
}

TALLY_KERNEL(TALLY_PIXEL_THREADS) stretch_map(TALLY_ARGUMENTS(TallyMapConversion) work) {
  for_own_pixel(work.rect, [&](int at, int x, int y) {
    const TallyMapPlace row = tally_map_place(y, work.format.height, work.format.stored.height);
    tally_stretch_map_pixel(&work, x, row, values_at(work, at));
  });
}

TALLY_KERNEL(TALLY_PIXEL_THREADS) decode_map(TALLY_ARGUMENTS(TallyMapConversion) work) {
  for_own_pixel(work.rect, [&](int at, int, int) {
    tally_decode_map_pixel(work.format.tone, values_at(work, at));
  });
}

// Each thread strides through the samples, and each warp sends on what it found.
TALLY_KERNEL(TALLY_PIXEL_THREADS) find_extremes(TALLY_ARGUMENTS(TallyExtremesArguments) args) {
  TallyKeyRange keys = {INT32_MAX, INT32_MIN};
  const auto widen_by = [&](const auto *samples) {
    TALLY_UNROLL_SOME
    for (size_t i = thread_in_grid(); i < args.count; i += grid_threads())
      keys = tally_widen_keys(keys, static_cast<float>(samples[i]));
  };
  if (args.type == TALLY_F32)
    widen_by(static_cast<const float *>(args.samples));
  else
    widen_by(static_cast<const double *>(args.samples));
  const int32_t lowest = ~warp_max(~keys.lowest), highest = warp_max(keys.highest);
  if (lane_in_warp() == 0) {
    atomicMin(&args.keys->lowest, lowest);
    atomicMax(&args.keys->highest, highest);
  }
}
