// From sorted peaks to lines, a batch at a time. What does not depend on earlier lines is the long
// work, and is done for all its peaks at once: their traces, and their ink. One block then takes
// line after line, and only has to see which of that ink is still unclaimed.
#pragma once

#include "cuda/kernel.cuh"
#include "cuda/lines/arguments.h"

TALLY_INLINE bool survives(const TallyHoughArguments &args, uint32_t peak) {
  return tally_peak_survives(&args.hough, args.accumulator, args.unclaimed, &args.peaks[peak]);
}

TALLY_INLINE int *offsets_of(const TallyHoughArguments &args, uint32_t peak) {
  return args.offsets +
         static_cast<size_t>(peak - args.batch_start) * tally_most_stretches(&args.hough);
}

TALLY_INLINE uint32_t *ink_of(const TallyHoughArguments &args, uint32_t peak) {
  return args.ink + static_cast<size_t>(peak - args.batch_start) * TALLY_STRETCH *
                        tally_most_stretches(&args.hough);
}

template <typename T> static __device__ T total_of_warp(T part) {
  TALLY_UNROLL
  for (int reach = 1; reach < WARP; reach *= 2)
    part += warp_read(part, lane_in_warp() ^ reach);
  return part;
}

static __device__ int small_total_of_warp(int part) {
#if defined(__CUDACC__) && __CUDA_ARCH__ >= 800
  return __reduce_add_sync(~0U, part);
#else
  return total_of_warp(part);
#endif
}

// A warp for each peak.
TALLY_KERNEL(TALLY_TRACE_THREADS) trace_peaks(TALLY_ARGUMENTS(TallyHoughArguments) args) {
  const uint32_t peak = args.batch_start + thread_in_grid() / WARP;
  if (peak >= args.batch_end || !survives(args, peak))
    return;
  const TallyLine line =
      tally_trace(&args.hough, {args.mask, args.sites},
                  {lane_in_warp(), WARP, total_of_warp<int64_t>, small_total_of_warp},
                  args.peaks[peak], offsets_of(args, peak));
  if (lane_in_warp() == 0)
    args.traces[peak - args.batch_start] = {line, tally_walk_of(&args.hough.edges, &line), 0};
}

TALLY_INLINE TallyCourse course_of(const TallyHoughArguments &args, uint32_t peak) {
  const TallyTrace &trace = args.traces[peak - args.batch_start];
  return {&trace.line, trace.walk, offsets_of(args, peak)};
}

// An entry in a list of ink is a step, above the few bits of its crossing that can be set.
constexpr int INK_SIDES = 2 * TALLY_BAND(TALLY_INK_REACH) + 1,
              FIRST_INK_SIDE = TALLY_MIDDLE_SIDE - TALLY_BAND(TALLY_INK_REACH);

TALLY_INLINE int step_of(uint32_t entry) {
  return static_cast<int>(entry >> INK_SIDES);
}

// In the steps from `first` on, of two stretches that have a bit for each step with voters.
TALLY_INLINE bool ink_resumes(uint32_t earlier, uint32_t later, int first) {
  const auto steps = static_cast<uint32_t>((uint64_t{later} << WARP | earlier) >> first);
  return tally_ink_resumes_with(__popc(steps & ((1U << TALLY_JUNCTION) - 1)));
}

// A warp for a few stretches (x) of a peak (y). It is tally_step_is_inked(), with each step looked
// at once.
TALLY_KERNEL(TALLY_TRACE_THREADS) list_ink(TALLY_ARGUMENTS(TallyHoughArguments) args) {
  const uint32_t peak = args.batch_start + blockIdx.y;
  if (!survives(args, peak))
    return;
  const TallyCourse course = course_of(args, peak);
  const int lane = lane_in_warp(), first = thread_in_grid() / WARP * TALLY_INK_STRETCHES * WARP,
            end = tally_min(first + TALLY_INK_STRETCHES * WARP, course.walk.steps);
  const auto ink_at = [&](int step) {
    return step >= 0 && step < course.walk.steps
               ? tally_ink_at(&args.hough, {args.mask, args.sites}, &course, step)
               : TallyCrossing{};
  };
  uint32_t before = warp_ballot(ink_at(first - WARP + lane).count > 0);
  TallyCrossing own = ink_at(first + lane);
  for (int step = first + lane; step - lane < end; step += WARP) {
    const TallyCrossing next = ink_at(step + WARP);
    const uint32_t here = warp_ballot(own.count > 0), after = warp_ballot(next.count > 0);
    if (own.count > 0 || (own.crossed && ink_resumes(before, here, WARP + lane - TALLY_JUNCTION) &&
                          ink_resumes(here, after, lane + 1)))
      ink_of(args, peak)[atomicAdd(&args.traces[blockIdx.y].inked_steps, 1U)] =
          static_cast<uint32_t>(step) << INK_SIDES | own.sides >> FIRST_INK_SIDE;
    before = here;
    own = next;
  }
}

// Starts the trial of the first peak from `start` on that may survive, and returns it or the
// batch's end. It is seldom far, so only some of the threads look.
TALLY_INLINE uint32_t next_peak(const TallyHoughArguments &args, uint32_t start) {
  auto *taking = shared_memory<TallyLineTaking>();
  const uint32_t end = args.batch_end;
  if (thread_in_block() == 0)
    taking->trial = {end, 0, {}};
  __syncthreads();
  uint32_t found = end;
  for (; start < end && found == end; start += TALLY_HOUGH_THREADS) {
    const uint32_t at = start + thread_in_block();
    if (thread_in_block() < TALLY_HOUGH_THREADS && at < end && survives(args, at))
      atomicMin(&taking->trial.peak, at);
    __syncthreads();
    found = taking->trial.peak;
    __syncthreads();
  }
  return found;
}

// The accumulator still has the votes of the pixels that this launch has claimed.
TALLY_INLINE bool cell_survives(const TallyHoughArguments &args, const TallyPeak &peak,
                                uint32_t claimed) {
  auto *taking = shared_memory<TallyLineTaking>();
  const TallyAngle angle = args.hough.angles[peak.angle];
  const uint32_t votes = args.accumulator[tally_cell_at(&args.hough, peak.angle, peak.row)];
  uint32_t lost = 0;
  TALLY_UNROLL_SOME
  for (uint32_t at = thread_in_block(); at < claimed; at += TALLY_LINE_THREADS) {
    const TallyPoint point = args.claimed[at];
    lost += tally_votes_at(&args.hough, &angle, point) &&
            tally_row_of(angle.cosine, angle.sine, tally_row_bias(args.hough.offset), point) ==
                peak.row;
  }
  if (lost > 0)
    atomicAdd(&taking->trial.lost_votes, lost);
  __syncthreads();
  return votes - taking->trial.lost_votes >= peak.needed;
}

// As a TallyCrossing's sides.
TALLY_INLINE uint32_t unclaimed_ink(const TallyHoughArguments &args, const TallyCourse &course,
                                    uint32_t entry) {
  const TallyPlace first =
      tally_claimed_place(&args.hough, &course, step_of(entry), FIRST_INK_SIDE);
  return (entry &
          tally_mask_across(&args.hough.edges, args.unclaimed, &course.walk, first, INK_SIDES))
         << FIRST_INK_SIDE;
}

template <typename Visit>
TALLY_INLINE void visit_ink(const TallyHoughArguments &args, uint32_t peak, Visit visit) {
  const TallyCourse course = course_of(args, peak);
  const uint32_t count = args.traces[peak - args.batch_start].inked_steps;
  for (uint32_t at = thread_in_grid(); at < count; at += grid_threads()) {
    const uint32_t entry = ink_of(args, peak)[at];
    visit(course, step_of(entry), unclaimed_ink(args, course, entry));
  }
}

TALLY_INLINE bool is_new(const TallyHoughArguments &args, uint32_t peak) {
  auto *taking = shared_memory<TallyLineTaking>();
  int counts[TALLY_INK_COUNTS] = {};
  visit_ink(args, peak, [&](const TallyCourse &course, int step, uint32_t near) {
    tally_count_ink(&args.hough, &course, step, near != 0, counts);
  });
  TALLY_UNROLL
  for (int i = 0; i < TALLY_INK_COUNTS; i++)
    if (counts[i] > 0)
      atomicAdd(&taking->trial.ink[i], counts[i]);
  __syncthreads();
  return tally_line_is_new(&args.hough, taking->trial.ink);
}

// Steps share words of the mask but never pixels, so each uses only bits that no other clears.
TALLY_INLINE void take_line(const TallyHoughArguments &args, uint32_t peak, uint32_t line,
                            uint32_t *claimed) {
  uint32_t *inked = args.result.inked + static_cast<size_t>(line) * args.result.inked_pitch;
  visit_ink(args, peak, [&](const TallyCourse &course, int step, uint32_t near) {
    atomicAdd(&inked[step / WARP], 1U << step % WARP);
    uint32_t claims =
        tally_claims_at(&args.hough, {args.unclaimed, args.sites}, &course, step, near);
    for (uint32_t at = atomicAdd(claimed, static_cast<uint32_t>(__popc(claims))); claims;
         claims &= claims - 1) {
      const TallyPlace place = tally_claimed_place(&args.hough, &course, step, lowest_bit(claims));
      args.claimed[at++] = tally_point(&args.hough.edges, args.sites, place.x, place.y);
      atomicAnd(&args.unclaimed[tally_word_at(&args.hough.edges, place.x, place.y)],
                ~(1U << place.x % WARP));
    }
  });
  if (thread_in_grid() == grid_threads() - 1) // which has the least ink
    args.result.lines[line] = args.traces[peak - args.batch_start].line;
}

// One block.
TALLY_KERNEL(TALLY_LINE_THREADS) take_lines(TALLY_ARGUMENTS(TallyHoughArguments) args) {
  auto *taking = shared_memory<TallyLineTaking>();
  TallyHoughCounts counts = *args.result.counts;
  counts.claimed = counts.deferred = 0;
  if (thread_in_block() == 0)
    taking->claimed = 0;
  __syncthreads(); // every thread has read the counts before they are written
  for (int tries = 0; tries < TALLY_LINE_TRIES && counts.claimed < TALLY_ENOUGH_CLAIMS &&
                      !counts.deferred && tally_wants_more_lines(args.hough.max_lines, &counts);
       tries++) {
    const uint32_t peak = next_peak(args, counts.next_peak);
    counts.next_peak = peak + (peak < args.batch_end);
    if (peak == args.batch_end)
      break;
    if (tally_peak_is_run(&args.peaks[peak]) ||
        cell_survives(args, args.peaks[peak], counts.claimed)) {
      if (!is_new(args, peak)) {
        counts.turned_down++;
      } else if (args.defers) {
        counts.deferred = peak + 1;
        counts.lines++;
      } else {
        take_line(args, peak, counts.lines++, &taking->claimed);
      }
    }
    __syncthreads();
    counts.claimed = taking->claimed;
  }
  if (thread_in_block() == 0)
    *args.result.counts = counts;
}

// A thick line claims more pixels than one block is quick for.
TALLY_KERNEL(TALLY_TRACE_THREADS) take_deferred_line(TALLY_ARGUMENTS(TallyHoughArguments) args) {
  TallyHoughCounts *counts = args.result.counts;
  if (counts->deferred)
    take_line(args, counts->deferred - 1, counts->lines - 1, &counts->claimed);
}

// A block for each angle (x) and share of the pixels (y).
TALLY_KERNEL(TALLY_HOUGH_THREADS) take_votes_back(TALLY_ARGUMENTS(TallyHoughArguments) args) {
  const int angle = static_cast<int>(blockIdx.x);
  const uint32_t count = args.result.counts->claimed;
  for (uint32_t at = blockIdx.y * blockDim.x + threadIdx.x; at < count;
       at += gridDim.y * blockDim.x)
    if (tally_votes_at(&args.hough, &args.hough.angles[angle], args.claimed[at]))
      atomicAdd(&args.accumulator[tally_cell_for(&args.hough, angle, args.claimed[at])], ~0U);
}
