// Native samples to grey levels.
#pragma once

#include "cuda/kernel.cuh"
#include "cuda/texture/arguments.h"

// Calls visit(x, y) for this thread's pixels: a few rows of one column, so that loads overlap.
template <typename Visit> TALLY_INLINE void for_plane_pixels(TallyRect plane, Visit visit) {
  const int across = tally_divide_up(plane.width, TALLY_PLANE_THREADS),
            block = static_cast<int>(blockIdx.x);
  const int x = block % across * TALLY_PLANE_THREADS + thread_in_block(),
            top = block / across * TALLY_PLANE_ROWS;
  for (int y = top; x < plane.width && y < tally_min(top + TALLY_PLANE_ROWS, plane.height); y++)
    visit(x, y);
}

TALLY_KERNEL(TALLY_PLANE_THREADS) quantize(TALLY_ARGUMENTS(TallyQuantizeArguments) args) {
  const TallyRect plane = args.to.rect;
  for_plane_pixels(plane, [&](int x, int y) {
    args.to.levels[static_cast<size_t>(y) * plane.width + x] = static_cast<uint16_t>(
        tally_level_at(&args.quantizer, &args.from, plane.x + x, plane.y + y));
  });
}
