/* What the launch code passes to the `hough` kernels. All pointers are to device memory. */
#pragma once

#include "common/lines/claims.h"
#include "common/lines/result.h"

enum {
  TALLY_HOUGH_THREADS = 256,
  TALLY_LINE_THREADS = 1024,
  TALLY_TRACE_THREADS = 128,
  TALLY_INK_STRETCHES = 8, /* for each warp, which also looks at one more on each side */
  TALLY_LINE_TRIES = 48,   /* the traces that one launch may look at */
  /* It also ends once so many pixels are claimed, since each cell that it tries reads them all. */
  TALLY_ENOUGH_CLAIMS = 1 << 14,
  TALLY_VOTE_THREADS = 1024,
  TALLY_VOTE_ANGLES = 8, /* at most in one block, which share each point that is loaded */
  TALLY_SORT_RUN = TALLY_HOUGH_THREADS,
};

/* The walk is kept so that the later kernels need no doubles. */
typedef struct {
  TallyLine line;
  TallyWalk walk;
  uint32_t inked_steps;
} TallyTrace;

/* What the threads that take lines share. */
typedef struct {
  uint32_t claimed;
  struct {
    uint32_t peak, lost_votes;
    int ink[TALLY_INK_COUNTS];
  } trial;
} TallyLineTaking;

/* One struct serves every kernel, since each step reads what earlier ones wrote. */
typedef struct {
  TallyHough hough;
  uint32_t *mask, *sites, *row_starts;
  TallyPoint *points;
  const uint32_t *point_count;
  uint32_t *accumulator;
  TallyPeak *peaks, *spare_peaks;
  TallyTrace *traces; /* of the peaks in the batch that survived until it began */
  int *offsets;       /* tally_most_stretches() for each of those */
  uint32_t *ink;      /* and room for all their steps, to list the inked ones in any order */
  uint32_t *unclaimed;
  TallyPoint *claimed; /* by the lines of the latest launch */
  TallyHoughResult result;

  int run_length;                  /* of the sorted peaks being merged */
  int first_angle;                 /* of this launch */
  int most_rows;                   /* that any angle can reach */
  uint32_t batch_start, batch_end; /* the peaks that are traced together */
  bool defers;                     /* a line's claims, to a launch of their own */
  uint32_t vote;                   /* 1, or its negative to take votes back */
  int block_angles;
  int window_rows; /* of each angle, that a block holds in shared memory */
} TallyHoughArguments;
