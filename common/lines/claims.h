/* Which traces become lines, shared by the CPU and the GPU.
 *
 * Peaks are taken strongest first. Each line claims the pixels along it and takes their votes back,
 * so a later peak counts only if enough of its own are left. */
#pragma once

#include "common/lines/tracing.h"

enum {
  TALLY_INK_REACH = 3 * TALLY_ONE_PIXEL / 2, /* of the pixels that make segments, and are claimed */
  TALLY_JUNCTION = 14,     /* steps to each side of one, of which it wipes out at most half */
  TALLY_THICK_STROKE = 12, /* without Canny, a line also claims this far through solid ink */
};

/* Once it has not, it never does again. */
TALLY_INLINE bool tally_peak_survives(const TallyHough *hough, const uint32_t *accumulator,
                                      const uint32_t *unclaimed, const TallyPeak *peak) {
  if (!tally_peak_is_run(peak))
    return accumulator[tally_cell_at(hough, peak->angle, peak->row)] >= peak->needed;
  const TallyPlace seed = tally_seed_of(hough, peak);
  return tally_mask_has(&hough->edges, unclaimed, seed.x, seed.y);
}

/* Where a traced edge goes. */
typedef struct {
  const TallyLine *line;
  TallyWalk walk;
  const int *offsets;
} TallyCourse;

TALLY_INLINE int tally_offset_at(const TallyHough *hough, const TallyCourse *course, int step) {
  return hough->leeway > 0 ? course->offsets[step / TALLY_STRETCH] : 0;
}

TALLY_INLINE TallyCrossing tally_ink_at(const TallyHough *hough, TallyVoters voters,
                                        const TallyCourse *course, int step) {
  return tally_crossing_at(hough, voters, &course->walk, step, tally_offset_at(hough, course, step),
                           TALLY_INK_REACH);
}

TALLY_INLINE bool tally_ink_resumes_with(int inked_steps) {
  return 2 * inked_steps >= TALLY_JUNCTION;
}

TALLY_INLINE bool tally_ink_resumes(const TallyHough *hough, TallyVoters voters,
                                    const TallyCourse *course, int step, int way) {
  int inked = 0;
  for (int left = TALLY_JUNCTION; left > 0; left--) {
    step += way;
    inked +=
        step >= 0 && step < course->walk.steps && tally_ink_at(hough, voters, course, step).count;
  }
  return tally_ink_resumes_with(inked);
}

/* Smoothing wipes out an edge around a junction. The edge that crosses there stands in for it. */
TALLY_INLINE bool tally_step_is_inked(const TallyHough *hough, TallyVoters voters,
                                      const TallyCourse *course, int step) {
  const TallyCrossing ink = tally_ink_at(hough, voters, course, step);
  return ink.count > 0 || (ink.crossed && tally_ink_resumes(hough, voters, course, step, -1) &&
                           tally_ink_resumes(hough, voters, course, step, 1));
}

/* Counts of a line's inked steps: all, and those beside the run that it came from. */
enum { TALLY_INKED, TALLY_UNCLAIMED, TALLY_INKED_IN_RUN, TALLY_UNCLAIMED_IN_RUN, TALLY_INK_COUNTS };

TALLY_INLINE void tally_count_ink(const TallyHough *hough, const TallyCourse *course, int step,
                                  bool is_free, int *counts) {
  const TallyPeak *peak = &course->line->peak;
  counts[TALLY_INKED]++;
  counts[TALLY_UNCLAIMED] += is_free;
  if (!tally_peak_is_run(peak))
    return;
  const TallyPlace seed = tally_seed_of(hough, peak);
  const bool in_run = abs(step - (course->walk.steep ? seed.y : seed.x)) < (int)peak->votes;
  counts[TALLY_INKED_IN_RUN] += in_run;
  counts[TALLY_UNCLAIMED_IN_RUN] += in_run && is_free;
}

/* A fit can slide onto an edge that has its line already, and a run can grow there from a stray
 * pixel. So a third of the line's ink must be its own, and half of its run's. */
TALLY_INLINE bool tally_line_is_new(const TallyHough *hough, const int *counts) {
  return !hough->refine || (3 * counts[TALLY_UNCLAIMED] >= counts[TALLY_INKED] &&
                            2 * counts[TALLY_UNCLAIMED_IN_RUN] >= counts[TALLY_INKED_IN_RUN]);
}

/* What the line claims at a step where `near` is its unclaimed ink. Both are a TallyCrossing's
 * sides. */
TALLY_INLINE uint32_t tally_claims_at(const TallyHough *hough, TallyVoters unclaimed,
                                      const TallyCourse *course, int step, uint32_t near) {
  if (unclaimed.sites || !near)
    return near;
  const uint32_t ink = tally_mask_across(
      &hough->edges, unclaimed.mask, &course->walk,
      tally_place_beside(&course->walk, step, -TALLY_THICK_STROKE), 2 * TALLY_THICK_STROKE + 1);
  return tally_fill_runs(near, ink << (TALLY_MIDDLE_SIDE - TALLY_THICK_STROKE));
}

/* The pixel of one of those bits. */
TALLY_INLINE TallyPlace tally_claimed_place(const TallyHough *hough, const TallyCourse *course,
                                            int step, int bit) {
  const int middle = tally_side_at(&course->walk, tally_offset_at(hough, course, step));
  return tally_place_beside(&course->walk, step, middle + bit - TALLY_MIDDLE_SIDE);
}
