// From pixels to sources, and to each slice's list of the patches that have any.
#pragma once

#include "cuda/kernel.cuh"
#include "cuda/stamps/arguments.h"

TALLY_INLINE TallyRect patch_rect(const TallyStampArguments &args, int index) {
  return tally_block_of(args.around, TALLY_PATCH_WIDTH, TALLY_PATCH_HEIGHT,
                        index >> (args.plan.layers - 1));
}

TALLY_INLINE void list_patch(const TallyStampArguments &args, int slice, TallyPatch patch) {
  const TallyRect cells = args.cells,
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

// A block for each patch of each layer. emitter_at(layer, x, y) gives a source.
template <typename Find>
TALLY_INLINE void list_emitters(const TallyStampArguments &args, Find emitter_at) {
  const int index = static_cast<int>(blockIdx.x), own = thread_in_block();
  const TallyRect rect = patch_rect(args, index);
  const int x = rect.x + own % TALLY_PATCH_WIDTH, y = rect.y + own / TALLY_PATCH_WIDTH;
  int *counts = shared_memory<int>(), *reaches = counts + TALLY_MAX_SLICES;
  if (own < 2 * TALLY_MAX_SLICES)
    counts[own] = 0;
  __syncthreads();
  TallyEmitter emitter = {{}, TALLY_NO_STAMP};
  if (tally_rect_contains(rect, x, y))
    emitter = emitter_at(index & (args.plan.layers - 1), x, y);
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
