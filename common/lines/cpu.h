/* What the tasks of the `hough` stage share on the CPU. */
#pragma once

#include "common/lines/plan.h"

enum {
  TALLY_BAND_ROWS = 64, /* in one task */
  /* Neighbouring points often hit the same cell; with several angles at once, their updates
     overlap. */
  TALLY_ANGLES_AT_ONCE = 4,
};

typedef struct {
  const TallyHough *hough;
  const void *pixels;
  const uint8_t *kept; /* or NULL */
  uint16_t *blurred, *strengths;
  uint32_t histogram[TALLY_STRENGTH_BINS];
  TallyHysteresis thresholds;
  uint32_t *weak, *strong, *sites, *mask;
  TallyPoint *points; /* by orientation */
  size_t starts[TALLY_ORIENTATIONS + 1];
  uint32_t *accumulator;
  GArray *peaks;
  GMutex peaks_lock;
} TallyHoughWork;

/* Tasks of a TallyHoughWork, for each instruction set. */
typedef struct {
  TallyTask smooth_band, measure_band, thin_band, select_band, vote_angles;
} TallyLinesLoops;

extern const TallyLinesLoops tally_lines_baseline, tally_lines_avx2;
