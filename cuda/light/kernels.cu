// Float maps and surveys of extremes, for inputs that are on the GPU.
#include "cuda/light/pixels.cuh"

TALLY_KERNEL(TALLY_PIXEL_THREADS) convert_map(TALLY_ARGUMENTS(TallyMapConversion) work) {
  for_own_pixel(work.rect, [&](int at, int x, int y) {
    const TallyMapFormat &format = work.format;
    float *values = work.values + static_cast<size_t>(at) * tally_map_bands(format.kind);
    if (tally_map_is_stretched(&format))
      tally_stretch_map_pixel(&work, x, tally_map_place(y, format.height, format.stored.height),
                              values);
    else
      tally_convert_map_pixel(&work, at, values);
    if (format.tone)
      tally_decode_map_pixel(format.tone, values);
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
