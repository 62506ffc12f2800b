// From sorted peaks to lines, one line to a pair of launches.
#pragma once

#include "cuda/lines/arguments.h"
#include "cuda/patterns/bit-mask.cuh"
#include "cuda/patterns/sums.cuh"

// The first peak from `start` on that still has enough votes, or `end`.
TALLY_INLINE uint32_t next_peak(const TallyHoughArguments &args, uint32_t start, uint32_t end) {
  auto *first = shared_memory<uint32_t>();
  if (thread_in_block() == 0)
    *first = end;
  __syncthreads();
  uint32_t found = end;
  for (; start < end && found == end; start += block_threads()) {
    const uint32_t at = start + thread_in_block();
    if (at < end && tally_peak_survives(&args.hough, args.accumulator, &args.peaks[at]))
      atomicMin(first, at);
    __syncthreads();
    found = *first;
    __syncthreads();
  }
  return found;
}

// Every thread makes the same fit from the block's sums.
TALLY_INLINE void refine_line(const TallyHoughArguments &args, TallyLine &line) {
  for (int fit = 0; fit < TALLY_FITS; fit++) {
    const TallyWalk walk = tally_walk_of(&args.hough.edges, &line);
    int64_t sums[TALLY_FIT_SUMS] = {};
    for (int step = thread_in_block(); step < walk.steps; step += block_threads())
      tally_add_fit_step(&args.hough, {args.unclaimed, args.sites}, &walk, step, sums);
    block_sums(sums, shared_memory<int64_t>());
    tally_refit(&args.hough.edges, sums, &line);
  }
}

// Steps share words of the mask but never pixels, so each reads only bits that no other clears.
TALLY_INLINE void claim_pixels(const TallyHoughArguments &args, const TallyWalk &walk, int step) {
  const TallyVoters voters = {args.unclaimed, args.sites};
  uint32_t claims = tally_claims_at(&args.hough, voters, &walk, step);
  for (uint32_t place =
           claims ? atomicAdd(args.claimed_count, static_cast<uint32_t>(__popc(claims))) : 0;
       claims; claims &= claims - 1) {
    const TallyNearbyPixel pixel = tally_pixel_beside(&args.hough, voters, &walk, step,
                                                      lowest_bit(claims) - TALLY_THICK_STROKE);
    args.claimed[place++] = tally_point(&args.hough.edges, args.sites, pixel.x, pixel.y);
    atomicAnd(&args.unclaimed[tally_word_at(&args.hough.edges, pixel.x, pixel.y)],
              ~(1U << pixel.x % WARP));
  }
}

// One block. It takes no line if none of the peaks that it may search has survived.
TALLY_KERNEL(TALLY_LINE_THREADS) take_line(TALLY_ARGUMENTS(TallyHoughArguments) args) {
  const TallyHoughCounts counts = *args.result.counts;
  if (thread_in_block() == 0)
    *args.claimed_count = 0;
  const uint32_t left = counts.peaks - counts.next_peak,
                 end = counts.next_peak + (left < args.most_searched ? left : args.most_searched),
                 peak = next_peak(args, counts.next_peak, end);
  if (thread_in_block() == 0)
    args.result.counts->next_peak = peak + (peak < end);
  if (peak == end)
    return;
  TallyLine line = tally_line_of(&args.hough, args.peaks[peak]);
  if (args.hough.refine)
    refine_line(args, line);
  const TallyWalk walk = tally_walk_of(&args.hough.edges, &line);
  uint32_t *inked = args.result.inked + static_cast<size_t>(counts.lines) * args.result.inked_pitch;
  for (int step = thread_in_block(); step - lane_in_warp() < walk.steps; step += block_threads()) {
    pack_bits(step < walk.steps &&
                  tally_step_is_inked(&args.hough, {args.mask, args.sites}, &walk, step),
              inked + step / WARP);
    if (step < walk.steps)
      claim_pixels(args, walk, step);
  }
  if (thread_in_block() == 0)
    args.result.lines[args.result.counts->lines++] = line;
}

// A block for each angle.
TALLY_KERNEL(TALLY_HOUGH_THREADS) take_votes_back(TALLY_ARGUMENTS(TallyHoughArguments) args) {
  const int angle = static_cast<int>(blockIdx.x);
  for (uint32_t at = threadIdx.x; at < *args.claimed_count; at += blockDim.x)
    if (tally_votes_at(&args.hough, &args.hough.angles[angle], args.claimed[at]))
      atomicAdd(&args.accumulator[tally_cell_for(&args.hough, angle, args.claimed[at])], ~0U);
}
