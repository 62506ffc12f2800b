/* A round stamp is kept as its upper left quarter, which is quicker to trace and to send to a GPU.
 * A GPU stamps it as it is, and the host unfolds it. */
#pragma once

#include "common/stamps/stamps.h"

typedef struct {
  int reach, rows, quarter; /* as its TallyStamp's */
} TallyFoldedStamp;

typedef struct {
  const TallyFoldedStamp *stamps;
  const TallyTap *quarters;
  const int32_t *row_starts; /* among the unfolded taps */
  TallyTap *taps;
} TallyUnfolding;

TALLY_INLINE void tally_unfold_row(const TallyUnfolding *work, TallyFoldedStamp stamp, int dy) {
  const int32_t *starts = work->row_starts + stamp.rows + stamp.reach;
  const TallyTap *left_half =
      work->quarters + stamp.quarter + (starts[-abs(dy)] - starts[-stamp.reach]) / 2;
  const int first = starts[dy], last = starts[dy + 1] - 1;
  for (int i = 0; first + i < last - i; i++) {
    const TallyTap left = {left_half[i].dx, (int16_t)dy, left_half[i].weight},
                   right = {(int16_t)(1 - left.dx), left.dy, -left.weight};
    work->taps[first + i] = left;
    work->taps[last - i] = right;
  }
}
