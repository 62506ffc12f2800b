// From pixels to the sites that vote.
#pragma once

#include "cuda/lines/arguments.h"
#include "cuda/patterns/bit-mask.cuh"
#include "cuda/patterns/histogram.cuh"

// Calls visit(x, y) with a warp on each word of a mask, so x may lie beyond the row's end.
template <typename Visit>
TALLY_INLINE void for_mask_pixels(const TallyEdgePlan &plan, Visit visit) {
  for (int word = thread_in_grid() / WARP; word < plan.mask_pitch * plan.height;
       word += grid_threads() / WARP)
    visit(word % plan.mask_pitch * WARP + lane_in_warp(), word / plan.mask_pitch);
}

template <typename Value>
TALLY_INLINE void fill_plane(const TallyEdgePlan &plan, uint16_t *plane, Value value) {
  for_mask_pixels(plan, [&](int x, int y) {
    if (x < plan.width)
      plane[tally_pixel_at(&plan, x, y)] = static_cast<uint16_t>(value(x, y));
  });
}

TALLY_KERNEL(TALLY_HOUGH_THREADS) take_luma(TALLY_ARGUMENTS(TallyHoughArguments) args) {
  const TallyEdgePlan &plan = args.hough.edges;
  fill_plane(plan, args.blurred, [&](int x, int y) {
    return tally_luma(&plan, plan.type, args.pixels, tally_pixel_at(&plan, x, y));
  });
}

// The plane of strengths is still free, and holds the half-blurred image.
TALLY_KERNEL(TALLY_HOUGH_THREADS) blur_across(TALLY_ARGUMENTS(TallyHoughArguments) args) {
  const TallyEdgePlan &plan = args.hough.edges;
  fill_plane(plan, args.strengths, [&](int x, int y) {
    return tally_blur(&plan, args.blurred + tally_pixel_at(&plan, 0, y), 1, plan.width, x);
  });
}

TALLY_KERNEL(TALLY_HOUGH_THREADS) blur_down(TALLY_ARGUMENTS(TallyHoughArguments) args) {
  const TallyEdgePlan &plan = args.hough.edges;
  fill_plane(plan, args.blurred, [&](int x, int y) {
    return tally_blur(&plan, args.strengths + x, plan.width, plan.height, y);
  });
}

TALLY_KERNEL(TALLY_HOUGH_THREADS) measure_strengths(TALLY_ARGUMENTS(TallyHoughArguments) args) {
  const TallyEdgePlan &plan = args.hough.edges;
  BlockHistogram histogram(shared_memory<uint32_t>(), TALLY_STRENGTH_BINS, args.histogram);
  fill_plane(plan, args.strengths, [&](int x, int y) {
    const uint16_t strength = tally_strength(tally_gradient(&plan, args.blurred, x, y));
    histogram.add(strength >> TALLY_STRENGTH_SHIFT);
    return strength;
  });
  histogram.flush();
}

TALLY_KERNEL(TALLY_HOUGH_THREADS) choose_thresholds(TALLY_ARGUMENTS(TallyHoughArguments) args) {
  auto *histogram = shared_memory<uint32_t>();
  for (int bin = thread_in_block(); bin < TALLY_STRENGTH_BINS; bin += block_threads())
    histogram[bin] = args.histogram[bin];
  __syncthreads();
  if (thread_in_block() == 0)
    args.state->thresholds = tally_choose_thresholds(&args.hough.edges, histogram);
}

TALLY_KERNEL(TALLY_HOUGH_THREADS) thin_edges(TALLY_ARGUMENTS(TallyHoughArguments) args) {
  const TallyEdgePlan &plan = args.hough.edges;
  const TallyHysteresis thresholds = args.state->thresholds;
  for_mask_pixels(plan, [&](int x, int y) {
    const int strength = x < plan.width ? args.strengths[tally_pixel_at(&plan, x, y)] : 0;
    const bool peak = strength >= thresholds.low &&
                      tally_ridge(&plan, {args.blurred, args.strengths}, x, y).is_peak;
    pack_bits(peak, args.weak + tally_word_at(&plan, x, y));
    pack_bits(peak && strength >= thresholds.high, args.strong + tally_word_at(&plan, x, y));
  });
}

// Each thread sweeps a column of words down and up. It may see a neighbour's word before or after
// that grows; bits are only ever set, so the rounds end at the same mask either way.
TALLY_KERNEL(TALLY_HOUGH_THREADS) link_edges(TALLY_ARGUMENTS(TallyHoughArguments) args) {
  const TallyEdgePlan &plan = args.hough.edges;
  const int word = thread_in_grid() % plan.mask_pitch,
            top = thread_in_grid() / plan.mask_pitch * TALLY_LINK_ROWS;
  for (int turn = 1 - TALLY_LINK_ROWS; turn < TALLY_LINK_ROWS; turn++) {
    const int y = top + (turn < 0 ? -turn : turn);
    const size_t at = static_cast<size_t>(y) * plan.mask_pitch + word;
    if (y >= plan.height || args.weak[at] == args.strong[at])
      continue;
    const uint32_t grown = tally_grow_word(&plan, args.strong, args.weak[at], word, y);
    if (grown != args.strong[at]) {
      args.strong[at] = grown;
      args.state->last_growth = args.round;
    }
  }
}

// A thread for each word, since edges are sparse.
TALLY_KERNEL(TALLY_HOUGH_THREADS) place_sites(TALLY_ARGUMENTS(TallyHoughArguments) args) {
  const TallyEdgePlan &plan = args.hough.edges;
  for (int word = thread_in_grid(); word < plan.mask_pitch * plan.height; word += grid_threads())
    for (uint32_t bits = args.strong[word]; bits; bits &= bits - 1) {
      const TallySite site =
          tally_site_of(&plan, {args.blurred, args.strengths}, args.strong,
                        word % plan.mask_pitch * WARP + lowest_bit(bits), word / plan.mask_pitch);
      atomicMax(&args.sites[tally_pixel_at(&plan, site.x, site.y)], site.word);
    }
}
