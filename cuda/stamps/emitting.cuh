// From pixels to sources, to the list of the patches that have any, and to the pages that they
// need.
#pragma once

#include "cuda/stamps/pages.cuh"

TALLY_INLINE TallyRect patch_rect(const TallyStampArguments &args, int index) {
  return tally_block_of(args.around, TALLY_PATCH_WIDTH, TALLY_PATCH_HEIGHT,
                        index >> (args.plan.layers - 1));
}

TALLY_INLINE TallyPatchSlice &patch_slice(const TallyStampArguments &args, int index, int slice) {
  return args.patch_slices[index * args.plan.slices + slice];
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

  TallySliceSet slices = 0;
  for (int first = 0; first < args.plan.slices; first += WARP) {
    const int one = first + lane_in_warp();
    const TallyRect lit = tally_rect_intersect(tally_rect_grown(rect, reaches[one]), args.cells);
    slices |= TallySliceSet{warp_ballot(counts[one] > 0 && lit.width > 0 && lit.height > 0)}
              << first;
  }
  if (slices && own == 0)
    args.patches[atomicAdd(&args.counts->patches, 1U)] = {slices, index};
  for_slices(slices, [&](int one) {
    if (own == 0)
      patch_slice(args, index, one) = {static_cast<int16_t>(counts[one]),
                                       static_cast<int16_t>(reaches[one])};
    ask_for_pages(args, one, tally_rect_grown(rect, reaches[one]));
  });
}
