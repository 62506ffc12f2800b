// The range of a picture's samples, and the picture as 16-bit grey with its gaps filled.
#pragma once

#include "cuda/edges/arguments.h"
#include "cuda/kernel.cuh"

// Every thread of the block calls this with its own extent.
TALLY_INLINE void merge_in_block(const TallyLumaExtent &own, TallyLumaExtent *merged) {
  auto *extents = shared_memory<TallyLumaExtent>();
  extents[thread_in_block()] = own;
  for (int half = TALLY_LUMA_EXTENT_THREADS / 2; half > 0; half /= 2) {
    __syncthreads();
    if (thread_in_block() < half)
      tally_merge_luma_extents(&extents[thread_in_block()], &extents[thread_in_block() + half]);
  }
  if (thread_in_block() == 0)
    *merged = extents[0];
}

TALLY_KERNEL(TALLY_LUMA_EXTENT_THREADS)
survey_lumas(TALLY_ARGUMENTS(TallyLumaExtentArguments) args) {
  TallyLumaExtent own = tally_no_lumas();
  for (size_t at = thread_in_grid(); at < args.count; at += grid_threads())
    tally_add_to_luma_extent(&own, &args.reader, args.pixels, at);
  merge_in_block(own, &args.parts[blockIdx.x]);
}

// One block.
TALLY_KERNEL(TALLY_LUMA_EXTENT_THREADS)
merge_luma_extents(TALLY_ARGUMENTS(TallyLumaExtentArguments) args) {
  TallyLumaExtent own = tally_no_lumas();
  for (int part = thread_in_block(); part < args.part_count; part += block_threads())
    tally_merge_luma_extents(&own, &args.parts[part]);
  merge_in_block(own, args.extent);
}

TALLY_KERNEL(TALLY_EDGE_THREADS) level_lumas(TALLY_ARGUMENTS(TallyLevellingArguments) args) {
  const int at = thread_in_grid();
  if (at < args.width * args.height)
    tally_level_pixel(&args.reader, &args.range, args.pixels, at, args.planes, at);
}

TALLY_KERNEL(TALLY_EDGE_THREADS)
mark_pixels_with_data(TALLY_ARGUMENTS(TallyLevelledMaskArguments) args) {
  const int at = thread_in_grid();
  if (at < args.count)
    args.mask[at] = tally_has_data(&args.reader, args.pixels, at) && (!args.kept || args.kept[at]);
}

// Calls visit(cell, pixel) with each place in shared memory and in the image, for a patch and a
// border of this many rows above it and columns to its left. The backward pass sees the image
// turned half way round.
template <typename Visit>
TALLY_INLINE void visit_gap_patch(const TallyLevellingArguments &args, TallyRect patch, int border,
                                  Visit visit) {
  const TallyRect cells = {patch.x - 1, patch.y - 1, TALLY_GAP_PITCH, TALLY_GAP_HEIGHT + 1};
  const int last = args.width * args.height - 1;
  for (int cell = thread_in_block(); cell < TALLY_GAP_CELLS; cell += TALLY_EDGE_THREADS) {
    const int x = cells.x + cell % cells.width, y = cells.y + cell / cells.width;
    if (x >= tally_max(patch.x - border, 0) && x < patch.x + patch.width &&
        y >= tally_max(patch.y - border, 0) && y < patch.y + patch.height)
      visit(cell, args.backwards ? last - (y * args.width + x) : y * args.width + x);
  }
}

// A pixel needs the two before it, so the work moves as a wavefront. A launch fills one diagonal of
// patches, and in each a warp fills one diagonal of pixels after another.
TALLY_KERNEL(TALLY_EDGE_THREADS) fill_gap_patches(TALLY_ARGUMENTS(TallyLevellingArguments) args) {
  static_assert(TALLY_GAP_HEIGHT == WARP);
  const int row = args.first_row + static_cast<int>(blockIdx.x), column = args.diagonal - row;
  const TallyRect patch = tally_rect_intersect(
      {column * TALLY_GAP_WIDTH, row * TALLY_GAP_HEIGHT, TALLY_GAP_WIDTH, TALLY_GAP_HEIGHT},
      {0, 0, args.width, args.height});
  auto *has_gaps = shared_memory<int>();
  auto *samples = reinterpret_cast<uint16_t *>(has_gaps + 1);
  const TallyLevelledPlanes held = {
      args.planes.bands, samples,
      reinterpret_cast<uint8_t *>(samples + args.planes.bands * TALLY_GAP_CELLS)};
  if (thread_in_block() == 0)
    *has_gaps = 0;
  __syncthreads();
  bool saw_gap = false;
  visit_gap_patch(args, patch, 1, [&](int cell, int pixel) {
    tally_copy_levelled(held, cell, args.planes, pixel);
    saw_gap |= held.distances[cell] != 0;
  });
  if (saw_gap)
    atomicMax(has_gaps, 1);
  __syncthreads();
  if (!*has_gaps)
    return;
  if (thread_in_block() < WARP)
    for (int diagonal = 0; diagonal < patch.width + patch.height - 1; diagonal++) {
      const int y = lane_in_warp(), x = diagonal - y;
      if (x >= 0 && x < patch.width && y < patch.height)
        tally_fill_gap(held, patch.x + x, patch.y + y, (y + 1) * TALLY_GAP_PITCH + x + 1, 1,
                       TALLY_GAP_PITCH);
      warp_sync();
    }
  __syncthreads();
  visit_gap_patch(args, patch, 0, [&](int cell, int pixel) {
    tally_copy_levelled(args.planes, pixel, held, cell);
  });
}
