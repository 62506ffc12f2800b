/* What the launch code passes to the `hough` kernels. All pointers are to device memory. */
#pragma once

#include "common/lines/hough.h"

enum {
  TALLY_HOUGH_THREADS = 256,
  TALLY_LINE_THREADS = 512,
  TALLY_VOTE_THREADS = 1024,
  TALLY_EDGE_WIDTH = 64,
  TALLY_EDGE_HEIGHT = 64, /* of what one block smooths, with a pixel of halo */
  TALLY_VOTE_ANGLES = 8,  /* at most in one block, which share each point that is loaded */
  TALLY_THIN_ROWS = 8,    /* for each thread */
  TALLY_LINK_WORDS = 4,
  TALLY_LINK_ROWS = 30, /* of the piece that a warp grows */
  TALLY_SORT_RUN = TALLY_HOUGH_THREADS,
};

/* Pitches in shared memory are an odd number of words, so that a column's values are in different
 * banks. */
enum { TALLY_SMOOTH_PITCH = TALLY_EDGE_WIDTH + 2 };

TALLY_INLINE int tally_luma_pitch(int radius) {
  return TALLY_EDGE_WIDTH + 2 * (radius | 1);
}

/* What kernels tell later kernels, and the host. */
typedef struct {
  TallyHysteresis thresholds;
  uint32_t last_growth; /* the latest round of hysteresis that changed anything */
  uint32_t claimed;     /* points of the latest line */
} TallyHoughState;

/* One struct serves every kernel, since each step reads what earlier ones wrote. */
typedef struct {
  TallyHough hough;
  const void *pixels;
  const uint8_t *kept; /* or NULL */
  uint16_t *blurred, *strengths;
  uint8_t *sideways; /* whether the gradient is nearer to the horizontal */
  int *growths;      /* the latest round in which each piece of the mask grew */
  uint32_t *histogram, *weak, *strong, *sites;
  uint32_t *mask, *unclaimed, *row_starts;
  TallyPoint *points; /* all of them; later, the latest line's */
  uint32_t *accumulator;
  TallyPeak *peaks, *spare_peaks;
  TallyHoughState *state;
  TallyHoughResult result;

  int round;              /* of hysteresis; or the length of the sorted runs being merged */
  int first_angle;        /* of this launch */
  int most_rows;          /* that any angle can reach */
  uint32_t most_searched; /* peaks, in one launch */
  int block_angles;
  int window_rows; /* of each angle, that a block holds in shared memory */
} TallyHoughArguments;
