// Float maps and surveys of extremes, for inputs that are on the GPU; and small lights.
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

TALLY_KERNEL(TALLY_PIXEL_THREADS) mark_bright(TALLY_ARGUMENTS(TallyLightCount) work) {
  for_own_pixel(work.rect, [&](int at, int, int) { work.shares[at] = tally_is_bright(&work, at); });
}

// Each thread slides the window down a part of one column.
TALLY_KERNEL(TALLY_PIXEL_THREADS) count_bright_columns(TALLY_ARGUMENTS(TallyLightCount) work) {
  const int width = work.rect.width, height = work.rect.height, reach = work.size.reach;
  for_own_pixel({0, 0, width, tally_divide_up(height, TALLY_COUNTED_ROWS)},
                [&](int, int x, int part) {
                  const auto bright = [&](int y) {
                    return y >= 0 && y < height ? work.shares[y * width + x] : 0;
                  };
                  const int top = part * TALLY_COUNTED_ROWS;
                  int count = 0;
                  for (int y = top - reach; y < top + reach; y++)
                    count += bright(y);
                  for (int y = top; y < tally_min(top + TALLY_COUNTED_ROWS, height); y++) {
                    count += bright(y + reach);
                    work.columns[y * width + x] = static_cast<uint16_t>(count);
                    count -= bright(y - reach);
                  }
                });
}

TALLY_KERNEL(TALLY_PIXEL_THREADS) find_light_shares(TALLY_ARGUMENTS(TallyLightCount) work) {
  for_own_pixel(work.rect, [&](int at, int x, int) {
    const int first = at - tally_min(work.size.reach, x - work.rect.x),
              last = at + tally_min(work.size.reach, work.rect.x + work.rect.width - 1 - x);
    int count = 0;
    TALLY_UNROLL_SOME
    for (int i = first; i <= last; i++)
      count += work.columns[i];
    work.shares[at] = tally_share_for_count(work.size, count);
  });
}
