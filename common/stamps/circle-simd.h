/* Traces a round aperture, compiled by simd.c for each instruction set. A lens needs hundreds, so
 * only a quarter of each is measured. */
#pragma once

#include "common/base/real.h"
#include "common/stamps/outline.h"

/* Half of the circle's width, at each subrow of a row. */
typedef union {
  TallyReal vectors[TALLY_SUBROWS / TALLY_LANES];
  double subrows[TALLY_SUBROWS];
} HalfWidths;

TALLY_INLINE void measure_row(HalfWidths *halves, double radius, int dy) {
  TallyReal middles = {0};
  for (int lane = 0; lane < TALLY_LANES; lane++)
    middles[lane] = (lane + 0.5) / TALLY_SUBROWS;
  TALLY_UNROLL
  for (int i = 0; i < TALLY_SUBROWS / TALLY_LANES; i++) {
    const TallyReal y = middles + (dy - 0.5 + (double)i * TALLY_LANES / TALLY_SUBROWS),
                    half = tally_sqrt(tally_larger(radius * radius - y * y, tally_real(0)));
    /* In steps of 2⁻⁴⁰, sums are exact, and so the same for any number of lanes. */
    halves->vectors[i] = (half + 0x1p12) - 0x1p12;
  }
}

/* Of the pixel `column` to either side of the centre. */
TALLY_INLINE int weight_at(const HalfWidths *halves, int column, int steps) {
  TallyReal sums = {0};
  TALLY_UNROLL
  for (int i = 0; i < TALLY_SUBROWS / TALLY_LANES; i++) {
    const TallyReal inside =
        column == 0 ? 2 * halves->vectors[i] : halves->vectors[i] - (column - 0.5);
    sums += tally_smaller(tally_larger(inside, tally_real(0)), tally_real(1));
  }
  double sum = 0;
  for (int lane = 0; lane < TALLY_LANES; lane++)
    sum += sums[lane];
  return (int)llrint(sum * steps / TALLY_SUBROWS);
}

/* The left half of a row that is not below the centre. Returns how many taps that has. */
TALLY_INLINE int trace_circle_row(TallyOutline *outline, double radius, int dy, TallyTap *taps) {
  HalfWidths halves;
  measure_row(&halves, radius, dy);
  const double narrowest = halves.subrows[0],
               widest = halves.subrows[dy < 0 ? TALLY_SUBROWS - 1 : TALLY_SUBROWS / 2];
  const int first_partial = (int)floor(narrowest + 0.5), last_partial = (int)floor(widest + 0.5);
  int count = 0;
  for (int column = last_partial, before = 0; column >= tally_max(first_partial - 1, 0); column--) {
    const int weight =
        column < first_partial ? outline->steps : weight_at(&halves, column, outline->steps);
    taps[count] = (TallyTap){(int16_t)-column, (int16_t)dy, weight - before};
    count += weight != before;
    outline->total += (int64_t)(weight - before) * (2 * column + 1) * (dy < 0 ? 2 : 1);
    before = weight;
  }
  return count;
}

static void trace_circle(TallyOutline *outline, double radius) {
  int32_t *starts = outline->row_starts + outline->reach;
  outline->folded = true;
  starts[-outline->reach] = 0;
  for (int dy = -outline->reach; dy <= 0; dy++) {
    outline->count += trace_circle_row(outline, radius, dy, outline->taps + outline->count);
    starts[dy + 1] = 2 * outline->count;
  }
  for (int dy = 1; dy <= outline->reach; dy++)
    starts[dy + 1] = starts[dy] + starts[1 - dy] - starts[-dy];
}
