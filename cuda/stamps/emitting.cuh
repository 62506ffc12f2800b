// From pixels to sources, and to each slice's list of the patches that have any.
#pragma once

#include "cuda/light/pixels.cuh"

TALLY_KERNEL(TALLY_SPLAT_THREADS) read_blurs(TALLY_ARGUMENTS(TallyScatterArguments) args) {
  for_own_pixel(args.frame.pixels, [&](int at, int, int) {
    args.blurs.raw[at] = static_cast<int16_t>(tally_raw_blur(&args.plan, &args.frame, at));
  });
}

TALLY_KERNEL(TALLY_SPLAT_THREADS) snap_blurs(TALLY_ARGUMENTS(TallyScatterArguments) args) {
  for_own_pixel(args.frame.pixels, [&](int at, int x, int y) {
    args.blurs.snapped[at] = tally_snapped_blur(&args.plan, &args.frame, args.blurs.raw, x, y);
  });
}

TALLY_KERNEL(TALLY_SPLAT_THREADS) find_blur_ranges(TALLY_ARGUMENTS(TallyScatterArguments) args) {
  for_own_pixel(tally_blur_blocks(args.blurs.rect),
                [&](int, int column, int row) { tally_set_blur_range(&args.blurs, column, row); });
}

TALLY_KERNEL(TALLY_SPLAT_THREADS) find_blur_floors(TALLY_ARGUMENTS(TallyScatterArguments) args) {
  for_own_pixel(tally_blur_blocks(args.blurs.rect), [&](int, int column, int row) {
    tally_set_blur_floor(&args.blurs, args.plan.lowest_blur, column, row);
  });
}

TALLY_INLINE TallyRect patch_rect(const TallyScatterArguments &args, int index) {
  return tally_block_of(args.around, TALLY_PATCH_WIDTH, TALLY_PATCH_HEIGHT,
                        index >> (args.plan.layers - 1));
}

TALLY_INLINE void list_patch(const TallyScatterArguments &args, int slice, TallyPatch patch) {
  const TallyRect cells = args.frame.cells,
                  lit = tally_rect_intersect(
                      tally_rect_grown(patch_rect(args, patch.index), patch.reach), cells);
  if (tally_rect_area(lit) == 0)
    return;
  TallySliceExtent &extent = args.extents[slice];
  args.patches[static_cast<size_t>(slice) * args.patch_count + atomicAdd(&extent.patches, 1U)] =
      patch;
  atomicMax(&extent.rows_from_top, lit.y + lit.height - cells.y);
  atomicMax(&extent.rows_from_bottom, cells.y + cells.height - lit.y);
}

// A block for each patch of each layer.
TALLY_KERNEL(TALLY_PATCH_THREADS) find_emitters(TALLY_ARGUMENTS(TallyScatterArguments) args) {
  const int index = static_cast<int>(blockIdx.x), own = thread_in_block();
  const TallyRect rect = patch_rect(args, index);
  const int x = rect.x + own % TALLY_PATCH_WIDTH, y = rect.y + own / TALLY_PATCH_WIDTH;
  int *counts = shared_memory<int>(), *reaches = counts + TALLY_MAX_SLICES;
  if (own < 2 * TALLY_MAX_SLICES)
    counts[own] = 0;
  __syncthreads();
  TallyEmitter emitter = {{}, TALLY_NO_STAMP};
  if (tally_rect_contains(rect, x, y))
    emitter = tally_emitter_at(&args.plan, &args.frame, &args.blurs, index & (args.plan.layers - 1),
                               x, y);
  int slice = TALLY_NO_SLICE;
  if (emitter.stamp != TALLY_NO_STAMP) {
    const TallyStamp stamp = args.plan.stamps[emitter.stamp];
    slice = stamp.slice;
    args.emitters[thread_in_grid()] = emitter;
    atomicAdd(&counts[slice], 1);
    atomicMax(&reaches[slice], stamp.reach);
  }
  args.slices[thread_in_grid()] = static_cast<uint8_t>(slice);
  __syncthreads();
  if (own < TALLY_MAX_SLICES && counts[own] > 0)
    list_patch(args, own,
               {index, static_cast<int16_t>(counts[own]), static_cast<int16_t>(reaches[own])});
}
