// From sorted peaks to lines, a batch at a time. All its peaks are traced at once, which is the
// long work. Then a pair of short launches takes each line.
#pragma once

#include "cuda/lines/arguments.h"
#include "cuda/patterns/bit-mask.cuh"
#include "cuda/patterns/sums.cuh"

TALLY_INLINE bool survives(const TallyHoughArguments &args, uint32_t peak) {
  return tally_peak_survives(&args.hough, args.accumulator, args.unclaimed, &args.peaks[peak]);
}

TALLY_INLINE int *offsets_of(const TallyHoughArguments &args, uint32_t peak) {
  return args.offsets +
         static_cast<size_t>(peak - args.batch_start) * tally_most_stretches(&args.hough);
}

static __device__ int64_t total_of_warp(int64_t part) {
  return warp_read(warp_prefix_sum(part), WARP - 1);
}

// A warp for each peak.
TALLY_KERNEL(TALLY_TRACE_THREADS) trace_peaks(TALLY_ARGUMENTS(TallyHoughArguments) args) {
  const uint32_t peak = args.batch_start + thread_in_grid() / WARP;
  if (peak >= args.batch_end || !survives(args, peak))
    return;
  const TallyLine line =
      tally_trace(&args.hough, {args.mask, args.sites}, {lane_in_warp(), WARP, total_of_warp},
                  args.peaks[peak], offsets_of(args, peak));
  if (lane_in_warp() == 0)
    args.traces[peak - args.batch_start] = line;
}

// The first peak from `start` on that survives, or `end`.
TALLY_INLINE uint32_t next_peak(const TallyHoughArguments &args, uint32_t start, uint32_t end) {
  auto *first = shared_memory<uint32_t>();
  if (thread_in_block() == 0)
    *first = end;
  __syncthreads();
  uint32_t found = end;
  for (; start < end && found == end; start += block_threads()) {
    const uint32_t at = start + thread_in_block();
    if (at < end && survives(args, at))
      atomicMin(first, at);
    __syncthreads();
    found = *first;
    __syncthreads();
  }
  return found;
}

TALLY_INLINE bool is_new(const TallyHoughArguments &args, const TallyCourse &course) {
  int counts[TALLY_INK_COUNTS] = {};
  for (int step = thread_in_block(); step < course.walk.steps; step += block_threads())
    if (tally_step_is_inked(&args.hough, {args.mask, args.sites}, &course, step))
      tally_count_ink(&args.hough, {args.unclaimed, args.sites}, &course, step, counts);
  block_sums(counts, shared_memory<int>());
  return tally_line_is_new(&args.hough, counts);
}

// Steps share words of the mask but never pixels, so each reads only bits that no other clears.
TALLY_INLINE void claim_pixels(const TallyHoughArguments &args, const TallyCourse &course,
                               int step) {
  uint32_t claims = tally_claims_at(&args.hough, {args.unclaimed, args.sites}, &course, step);
  for (uint32_t at = claims ? atomicAdd(args.claimed_count, static_cast<uint32_t>(__popc(claims)))
                            : 0;
       claims; claims &= claims - 1) {
    const TallyPlace place = tally_claimed_place(&args.hough, &course, step, lowest_bit(claims));
    args.claimed[at++] = tally_point(&args.hough.edges, args.sites, place.x, place.y);
    atomicAnd(&args.unclaimed[tally_word_at(&args.hough.edges, place.x, place.y)],
              ~(1U << place.x % WARP));
  }
}

TALLY_INLINE void ink_and_claim(const TallyHoughArguments &args, const TallyCourse &course,
                                uint32_t line) {
  const int steps = course.walk.steps;
  uint32_t *inked = args.result.inked + static_cast<size_t>(line) * args.result.inked_pitch;
  for (int step = thread_in_block(); step - lane_in_warp() < steps; step += block_threads()) {
    pack_bits(step < steps &&
                  tally_step_is_inked(&args.hough, {args.mask, args.sites}, &course, step),
              inked + step / WARP);
    if (step < steps)
      claim_pixels(args, course, step);
  }
}

// One block. It takes no line if the batch has run out, or the traces that it tries are not new.
TALLY_KERNEL(TALLY_LINE_THREADS) take_line(TALLY_ARGUMENTS(TallyHoughArguments) args) {
  TallyHoughCounts counts = *args.result.counts;
  if (thread_in_block() == 0)
    *args.claimed_count = 0;
  __syncthreads(); // every thread has read the counts before they are written
  for (int tries = 0;
       tries < TALLY_LINE_TRIES && tally_wants_more_lines(args.hough.max_lines, &counts); tries++) {
    const uint32_t peak = next_peak(args, counts.next_peak, args.batch_end);
    counts.next_peak = peak + (peak < args.batch_end);
    if (peak == args.batch_end)
      break;
    const TallyLine &line = args.traces[peak - args.batch_start];
    const TallyCourse course = {&line, tally_walk_of(&args.hough.edges, &line),
                                offsets_of(args, peak)};
    if (!is_new(args, course)) {
      counts.turned_down++;
      continue;
    }
    ink_and_claim(args, course, counts.lines);
    if (thread_in_block() == 0)
      args.result.lines[counts.lines] = line;
    counts.lines++;
    break;
  }
  if (thread_in_block() == 0)
    *args.result.counts = counts;
}

// A block for each angle.
TALLY_KERNEL(TALLY_HOUGH_THREADS) take_votes_back(TALLY_ARGUMENTS(TallyHoughArguments) args) {
  const int angle = static_cast<int>(blockIdx.x);
  for (uint32_t at = threadIdx.x; at < *args.claimed_count; at += blockDim.x)
    if (tally_votes_at(&args.hough, &args.hough.angles[angle], args.claimed[at]))
      atomicAdd(&args.accumulator[tally_cell_for(&args.hough, angle, args.claimed[at])], ~0U);
}
