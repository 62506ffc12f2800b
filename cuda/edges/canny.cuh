// From pixels to the sites of their edges.
#pragma once

#include "cuda/edges/smoothing.cuh"

#include "common/edges/sites.h"
#include "cuda/patterns/histogram.cuh"

// From pixels to the smoothed image and its gradient's strength, in one pass.
TALLY_KERNEL(TALLY_EDGE_THREADS) measure_strengths(TALLY_ARGUMENTS(TallyEdgeArguments) args) {
  constexpr int ROWS = TALLY_EDGE_HEIGHT * TALLY_EDGE_WIDTH / TALLY_EDGE_THREADS;
  const TallyEdgePlan &plan = args.plan;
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
      const TallyVector gradient =
          tally_gradient_between(near[i], near[i + 1], near[i + 2], 0, 1, 2);
      args.strengths[at] = tally_strength(gradient);
      args.horizontal[at] = tally_runs_across(gradient);
    }
}

TALLY_KERNEL(TALLY_COUNTING_THREADS) count_strengths(TALLY_ARGUMENTS(TallyEdgeArguments) args) {
  const size_t count = tally_pixel_at(&args.plan, 0, args.plan.height);
  BlockHistogram histogram(shared_memory<uint32_t>(), TALLY_STRENGTH_BINS, args.state->histogram);
  TALLY_UNROLL_SOME
  for (size_t at = thread_in_grid(); at < count / 4; at += grid_threads()) {
    const uint64_t four = __ldg(reinterpret_cast<const uint64_t *>(args.strengths) + at);
    TALLY_UNROLL
    for (int i = 0; i < 4; i++)
      histogram.add((four >> 16 * i & 0xFFFF) >> TALLY_STRENGTH_SHIFT);
  }
  if (static_cast<size_t>(thread_in_grid()) < count % 4)
    histogram.add(args.strengths[count - 1 - thread_in_grid()] >> TALLY_STRENGTH_SHIFT);
  histogram.flush();
}

// One warp, each lane with a run of the bins.
TALLY_KERNEL(WARP) choose_thresholds(TALLY_ARGUMENTS(TallyEdgeArguments) args) {
  constexpr int RUN = TALLY_STRENGTH_BINS / WARP;
  auto *histogram = shared_memory<uint32_t>();
  TALLY_UNROLL
  for (int i = 0; i < RUN; i++)
    histogram[i * WARP + lane_in_warp()] = args.state->histogram[i * WARP + lane_in_warp()];
  warp_sync();
  uint32_t own = 0;
  for (int i = 0; i < RUN; i++)
    own += histogram[lane_in_warp() * RUN + (i + lane_in_warp()) % RUN];
  const TallyStrengthRanks ranks = tally_rank_strengths(&args.plan, histogram, lane_in_warp() * RUN,
                                                        RUN, warp_prefix_sum(own) - own);
  const TallyHysteresis chosen =
      tally_choose_thresholds(&args.plan, {warp_max(ranks.quartile), warp_max(ranks.strongest)});
  if (lane_in_warp() == 0)
    args.state->thresholds = chosen;
}

// A warp runs down a column of words. It is tally_ridge()'s test, with each value loaded once.
TALLY_KERNEL(TALLY_EDGE_THREADS) thin_edges(TALLY_ARGUMENTS(TallyEdgeArguments) args) {
  constexpr int ROWS = TALLY_THIN_ROWS;
  const TallyEdgePlan &plan = args.plan;
  const TallyHysteresis thresholds = args.state->thresholds;
  const TallyRect rect =
      tally_block_of({0, 0, plan.width, plan.height}, WARP, ROWS, thread_in_grid() / WARP);
  if (rect.height == 0)
    return;
  const int x = tally_min(rect.x + lane_in_warp(), plan.width - 1);
  const bool has_sides = x > 0 && x + 1 < plan.width;
  int column[ROWS + 2], lefts[ROWS + 2], rights[ROWS + 2];
  bool horizontal[ROWS + 2];
  TALLY_UNROLL
  for (int row = 0; row < ROWS + 2; row++) {
    const int at = tally_clamp(rect.y + row - 1, 0, plan.height - 1) * plan.width + x;
    const uint16_t *own = args.strengths + at;
    column[row] = __ldg(own);
    lefts[row] = has_sides ? __ldg(own - 1) : INT32_MAX;
    rights[row] = has_sides ? __ldg(own + 1) : INT32_MAX;
    horizontal[row] = __ldg(args.horizontal + at);
  }
  uint32_t weak = 0, strong = 0;
  TALLY_UNROLL
  for (int row = 1; row <= ROWS; row++) {
    const int own = column[row];
    const bool peak =
        lane_in_warp() < rect.width && own >= thresholds.low &&
        (horizontal[row] ? tally_is_peak(own - lefts[row], own - rights[row])
                         : rect.y + row < plan.height &&
                               tally_is_peak(own - column[row - 1], own - column[row + 1]));
    const uint32_t weak_bits = warp_ballot(peak),
                   strong_bits = warp_ballot(peak && own >= thresholds.high);
    weak = lane_in_warp() == row - 1 ? weak_bits : weak;
    strong = lane_in_warp() == row - 1 ? strong_bits : strong;
  }
  if (lane_in_warp() < rect.height) {
    args.weak[tally_word_at(&plan, rect.x, rect.y + lane_in_warp())] = weak;
    args.strong[tally_word_at(&plan, rect.x, rect.y + lane_in_warp())] = strong;
  }
}

// Whether this piece or one beside it has grown since the round before.
TALLY_INLINE bool grew_nearby(const TallyEdgeArguments &args, int index) {
  const TallyEdgePlan &plan = args.plan;
  const TallyRect pieces = {0, 0, tally_divide_up(plan.mask_pitch, TALLY_LINK_WORDS),
                            tally_divide_up(plan.height, TALLY_LINK_ROWS)};
  const int x = index % pieces.width + lane_in_warp() % 3 - 1,
            y = index / pieces.width + lane_in_warp() / 3 % 3 - 1;
  return warp_ballot(tally_rect_contains(pieces, x, y) &&
                     args.growths[tally_rect_index(pieces, x, y)] >= args.round - 1);
}

// A warp holds a piece of the masks and its border, a row to each lane, and grows it until nothing
// changes. It may see a neighbour's words before or after those grow; bits are only ever set, so
// the rounds end at the same mask either way.
TALLY_KERNEL(TALLY_EDGE_THREADS) link_edges(TALLY_ARGUMENTS(TallyEdgeArguments) args) {
  constexpr int WORDS = TALLY_LINK_WORDS + 2;
  const TallyEdgePlan &plan = args.plan;
  const int index = thread_in_grid() / WARP, lane = lane_in_warp();
  const TallyRect all = {0, 0, plan.mask_pitch, plan.height},
                  piece = tally_block_of(all, TALLY_LINK_WORDS, TALLY_LINK_ROWS, index);
  if (piece.height == 0 || !grew_nearby(args, index))
    return;
  const int y = piece.y + lane - 1;
  const ptrdiff_t first = static_cast<ptrdiff_t>(y) * plan.mask_pitch + piece.x - 1;
  uint32_t weak[WORDS], before[WORDS], strong[WORDS];
  TALLY_UNROLL
  for (int i = 0; i < WORDS; i++) {
    strong[i] = before[i] =
        tally_rect_contains(all, piece.x + i - 1, y) ? args.strong[first + i] : 0;
    weak[i] = tally_rect_contains(piece, piece.x + i - 1, y) ? args.weak[first + i] : strong[i];
  }
  for (bool grew = true; warp_ballot(grew);) {
    uint32_t near[WORDS];
    TALLY_UNROLL
    for (int i = 0; i < WORDS; i++)
      near[i] = strong[i] | warp_read(strong[i], tally_max(lane - 1, 0)) |
                warp_read(strong[i], tally_min(lane + 1, WARP - 1));
    grew = false;
    TALLY_UNROLL
    for (int i = 1; i < WORDS - 1; i++) {
      const uint32_t reached =
          weak[i] & (near[i] | near[i] << 1 | near[i] >> 1 | near[i - 1] >> 31 | near[i + 1] << 31);
      grew |= reached != strong[i];
      // The carry of an addition runs up along the weak bits.
      strong[i] = reached | (weak[i] & ~(weak[i] + reached));
    }
  }
  bool changed = false;
  TALLY_UNROLL
  for (int i = 1; i < WORDS - 1; i++)
    if (strong[i] != before[i]) {
      args.strong[first + i] = strong[i];
      changed = true;
    }
  if (warp_ballot(changed) && lane == 0)
    args.state->last_growth = args.growths[index] = args.round;
}

// A thread for each word, since edges are sparse. But one word may be full, so a warp lists its
// pixels and shares them out evenly.
TALLY_KERNEL(TALLY_EDGE_THREADS) place_sites(TALLY_ARGUMENTS(TallyEdgeArguments) args) {
  const TallyEdgePlan &plan = args.plan;
  const int lane = lane_in_warp();
  uint16_t *pixels = shared_memory<uint16_t>() + (thread_in_block() - lane) * WARP;
  uint32_t bits =
      thread_in_grid() < plan.mask_pitch * plan.height ? args.strong[thread_in_grid()] : 0;
  const int through = warp_prefix_sum(__popc(bits)), count = warp_read(through, WARP - 1);
  for (int at = through - __popc(bits); bits; bits &= bits - 1)
    pixels[at++] = static_cast<uint16_t>(lane * WARP + lowest_bit(bits));
  warp_sync();
  for (int at = lane; at < count; at += WARP) {
    const int word = thread_in_grid() - lane + pixels[at] / WARP;
    const TallySite site =
        tally_site_of(&plan, {args.blurred, args.strengths}, args.strong,
                      word % plan.mask_pitch * WARP + pixels[at] % WARP, word / plan.mask_pitch);
    atomicMax(&args.sites[tally_pixel_at(&plan, site.x, site.y)], site.word);
  }
}
