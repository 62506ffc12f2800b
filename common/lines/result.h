/* What the `hough` stage gives. */
#pragma once

#include "common/lines/walk.h"

/* The start of the stage's result. */
typedef struct {
  uint32_t lines, turned_down; /* traces that were new, and that were not */
  uint32_t peaks, next_peak;   /* where a GPU has got to */
  uint32_t claimed;            /* the pixels whose votes it has yet to take back */
  uint32_t deferred;           /* 1 + the peak of a line that has yet to claim its pixels, or 0 */
} TallyHoughCounts;

/* With few votes needed, nearly every cell is a peak and few traces are new. Photographs stay far
 * below this many, which bounds the time. */
enum { TALLY_MOST_TURNED_DOWN = 256, TALLY_MORE_TURNED_DOWN_PER_LINE = 16 };

TALLY_INLINE bool tally_wants_more_lines(int max_lines, const TallyHoughCounts *counts) {
  return (int)counts->lines < max_lines &&
         (int)counts->turned_down <
             TALLY_MOST_TURNED_DOWN + TALLY_MORE_TURNED_DOWN_PER_LINE * max_lines;
}

/* The result's parts. Those that were not asked for are NULL. */
typedef struct {
  TallyHoughCounts *counts;
  TallyLine *lines;
  uint32_t *inked; /* for each line, `inked_pitch` words with a bit for each step */
  int inked_pitch;
  uint32_t *mask, *accumulator;
} TallyHoughResult;
