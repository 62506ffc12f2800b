// From pixels to the sites that vote.
#pragma once

#include "cuda/lines/smoothing.cuh"
#include "cuda/patterns/bit-mask.cuh"
#include "cuda/patterns/histogram.cuh"

// From pixels to the smoothed image and its gradient's strength, in one pass.
TALLY_KERNEL(TALLY_HOUGH_THREADS) measure_strengths(TALLY_ARGUMENTS(TallyHoughArguments) args) {
  constexpr int ROWS = TALLY_EDGE_HEIGHT * TALLY_EDGE_WIDTH / TALLY_HOUGH_THREADS;
  const TallyEdgePlan &plan = args.hough.edges;
  const TallyRect rect = tally_block_of({0, 0, plan.width, plan.height}, TALLY_EDGE_WIDTH - 2,
                                        TALLY_EDGE_HEIGHT - 2, static_cast<int>(blockIdx.x));
  const SmoothedPatch patch(plan, shared_memory<uint16_t>(), rect);
  if (plan.type == TALLY_U8 && plan.bands == 1)
    patch.load([&](size_t at) { return tally_sample16(args.pixels, TALLY_U8, at); });
  else if (plan.type == TALLY_U8)
    patch.load([&](size_t at) { return tally_luma(&plan, TALLY_U8, args.pixels, at); });
  else
    patch.load([&](size_t at) { return tally_luma(&plan, plan.type, args.pixels, at); });
  patch.smooth();
  const int x = rect.x + thread_in_block() % TALLY_EDGE_WIDTH,
            top = rect.y + thread_in_block() / TALLY_EDGE_WIDTH * ROWS;
  if (x >= rect.x + rect.width)
    return;
  const int columns[] = {patch.column(x - 1), patch.column(x), patch.column(x + 1)};
  uint16_t near[ROWS + 2][3];
  TALLY_UNROLL
  for (int i = 0; i < 3 * (ROWS + 2); i++)
    near[i / 3][i % 3] =
        patch.row(tally_min(top + i / 3 - 1, rect.y + rect.height))[columns[i % 3]];
  size_t at = tally_pixel_at(&plan, x, top);
  TALLY_UNROLL
  for (int i = 0; i < ROWS; i++, at += plan.width)
    if (top + i < rect.y + rect.height) {
      args.blurred[at] = near[i + 1][1];
      args.strengths[at] =
          tally_strength(tally_gradient_between(near[i], near[i + 1], near[i + 2], 0, 1, 2));
    }
}

TALLY_KERNEL(TALLY_VOTE_THREADS) count_strengths(TALLY_ARGUMENTS(TallyHoughArguments) args) {
  const size_t count = tally_pixel_at(&args.hough.edges, 0, args.hough.edges.height);
  BlockHistogram histogram(shared_memory<uint32_t>(), TALLY_STRENGTH_BINS, args.histogram);
  TALLY_UNROLL_SOME
  for (size_t at = thread_in_grid(); at < (count + 3) / 4; at += grid_threads()) {
    const uint64_t four = __ldg(reinterpret_cast<const uint64_t *>(args.strengths) + at);
    TALLY_UNROLL
    for (int i = 0; i < 4; i++)
      if (4 * at + i < count)
        histogram.add((four >> 16 * i & 0xFFFF) >> TALLY_STRENGTH_SHIFT);
  }
  histogram.flush();
}

// One warp, each lane with a run of the bins.
TALLY_KERNEL(WARP) choose_thresholds(TALLY_ARGUMENTS(TallyHoughArguments) args) {
  constexpr int RUN = TALLY_STRENGTH_BINS / WARP;
  auto *histogram = shared_memory<uint32_t>();
  TALLY_UNROLL
  for (int i = 0; i < RUN; i++)
    histogram[i * WARP + lane_in_warp()] = args.histogram[i * WARP + lane_in_warp()];
  warp_sync();
  uint32_t own = 0;
  for (int i = 0; i < RUN; i++)
    own += histogram[lane_in_warp() * RUN + (i + lane_in_warp()) % RUN];
  const TallyStrengthRanks ranks = tally_rank_strengths(
      &args.hough.edges, histogram, lane_in_warp() * RUN, RUN, warp_prefix_sum(own) - own);
  const TallyHysteresis chosen =
      tally_choose_thresholds(&args.hough.edges, {warp_max(ranks.median), warp_max(ranks.upper),
                                                  warp_max(ranks.strongest)});
  if (lane_in_warp() == 0)
    args.state->thresholds = chosen;
}

// A warp runs down a column of words. It is tally_ridge()'s test, with each value loaded once.
TALLY_KERNEL(TALLY_HOUGH_THREADS) thin_edges(TALLY_ARGUMENTS(TallyHoughArguments) args) {
  const TallyEdgePlan &plan = args.hough.edges;
  const TallyHysteresis thresholds = args.state->thresholds;
  const TallyRect rect = tally_block_of({0, 0, plan.width, plan.height}, WARP, TALLY_THIN_ROWS,
                                        thread_in_grid() / WARP);
  if (rect.height == 0)
    return;
  const int x = tally_min(rect.x + lane_in_warp(), plan.width - 1), left = x > 0 ? -1 : 0,
            right = x + 1 < plan.width ? 1 : 0;
  uint16_t strengths[TALLY_THIN_ROWS + 2][3], blurred[TALLY_THIN_ROWS + 2][3];
  TALLY_UNROLL
  for (int row = 0; row < TALLY_THIN_ROWS + 2; row++) {
    const size_t at = tally_pixel_at(&plan, x, tally_clamp(rect.y + row - 1, 0, plan.height - 1));
    TALLY_UNROLL
    for (int i = 0; i < 3; i++) {
      strengths[row][i] = __ldg(args.strengths + at + (i == 0 ? left : i == 2 ? right : 0));
      blurred[row][i] = __ldg(args.blurred + at + (i == 0 ? left : i == 2 ? right : 0));
    }
  }
  TALLY_UNROLL
  for (int row = 1; row <= TALLY_THIN_ROWS; row++) {
    const int y = rect.y + row - 1, own = strengths[row][1];
    const bool sideways = tally_runs_across(
        tally_gradient_between(blurred[row - 1], blurred[row], blurred[row + 1], 0, 1, 2));
    const bool inside =
        lane_in_warp() < rect.width && (sideways ? left && right : y > 0 && y + 1 < plan.height);
    const bool peak = inside && own >= thresholds.low &&
                      tally_is_peak(own - (sideways ? strengths[row][0] : strengths[row - 1][1]),
                                    own - (sideways ? strengths[row][2] : strengths[row + 1][1]));
    if (row <= rect.height) {
      pack_bits(peak, args.weak + tally_word_at(&plan, rect.x, y));
      pack_bits(peak && own >= thresholds.high, args.strong + tally_word_at(&plan, rect.x, y));
    }
  }
}

// A warp holds a piece of the masks, a row to each lane, and grows it until nothing changes. It may
// see a neighbour's words before or after those grow; bits are only ever set, so the rounds end at
// the same mask either way.
TALLY_KERNEL(TALLY_HOUGH_THREADS) link_edges(TALLY_ARGUMENTS(TallyHoughArguments) args) {
  constexpr int WORDS = TALLY_LINK_WORDS;
  const TallyEdgePlan &plan = args.hough.edges;

  const TallyRect piece =
      tally_block_of({0, 0, plan.mask_pitch, plan.height}, WORDS, WARP, thread_in_grid() / WARP);
  const int lane = lane_in_warp(), y = piece.y + lane;
  const size_t first = static_cast<size_t>(y) * plan.mask_pitch + piece.x;
  uint32_t weak[WORDS], before[WORDS], strong[WORDS];
  bool grew = false;
  TALLY_UNROLL
  for (int i = 0; i < WORDS; i++) {
    const bool inside = tally_rect_contains(piece, piece.x + i, y);
    weak[i] = inside ? args.weak[first + i] : 0;
    before[i] = inside ? args.strong[first + i] : 0;
    strong[i] = weak[i] == before[i] ? before[i]
                                     : tally_grow_word(&plan, args.strong, weak[i], piece.x + i, y);
    grew |= strong[i] != before[i];
  }
  while (warp_ballot(grew)) {
    uint32_t near[WORDS + 2] = {};
    TALLY_UNROLL
    for (int i = 0; i < WORDS; i++)
      near[i + 1] = strong[i] | warp_read(strong[i], tally_max(lane - 1, 0)) |
                    warp_read(strong[i], tally_min(lane + 1, WARP - 1));
    grew = false;
    TALLY_UNROLL
    for (int i = 0; i < WORDS; i++) {
      const uint32_t reached = weak[i] & (near[i + 1] | near[i + 1] << 1 | near[i + 1] >> 1 |
                                          near[i] >> 31 | near[i + 2] << 31);
      grew |= reached != strong[i];
      // The carry of an addition runs up along the weak bits.
      strong[i] = reached | (weak[i] & ~(weak[i] + reached));
    }
  }
  TALLY_UNROLL
  for (int i = 0; i < WORDS; i++)
    if (strong[i] != before[i]) {
      args.strong[first + i] = strong[i];
      args.state->last_growth = args.round;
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
