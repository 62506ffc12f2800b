/* Histogram sums of small windows on the CPU, with no histogram: a pair's count is the number of
 * equal pairs near it, and SIMD lanes compare a whole run of pairs at once. */
#pragma once

#include "common/texture/windows-cpu.h"

enum {
  MATCH_LANES = 4 * TALLY_LANES,
  MATCH_WINDOW = 9, /* the widest whose matches about fit in registers */
  MATCH_PITCH = TALLY_BLOCK_SIDE + MATCH_WINDOW + MATCH_LANES,
};

typedef uint16_t Bins __attribute__((vector_size(2 * MATCH_LANES), aligned(2), may_alias));

/* counters[i][x] is for the pair at column x, when it is the i-th of its row in a window. It counts
 * the pairs before it in that row, and those in the window's `rows` other rows. Lanes beyond a
 * row's ends read its neighbours, and no window uses them. */
TALLY_INLINE void match_row(const TallyHistogramPass *pass, const uint16_t *row,
                            const uint16_t *others, int rows, ptrdiff_t pitch, int width,
                            int columns, uint16_t (*counters)[MATCH_PITCH]) {
  for (int x = 0; x < columns + width - 1; x += MATCH_LANES) {
    const Bins own = *(const Bins *)(row + x), valid = (Bins)(own != (uint16_t)pass->bins);
    Bins matches[2 * MATCH_WINDOW], *by_dx = matches + MATCH_WINDOW, count = {0};
    TALLY_UNROLL
    for (int dx = 1 - width; dx < width; dx++)
      by_dx[dx] = (Bins){0};
    for (const uint16_t *other = others + x; other < others + x + rows * pitch; other += pitch) {
      TALLY_UNROLL
      for (int dx = 1 - width; dx < width; dx++)
        by_dx[dx] -= (Bins)(own == *(const Bins *)(other + dx));
    }
    const Bins first =
        TALLY_EMPTY_COUNTER + TALLY_COUNTER_STEP - (Bins)(own < (uint16_t)pass->diagonal_bins);
    TALLY_UNROLL
    for (int dx = 0; dx < width; dx++)
      count += by_dx[dx];
    TALLY_UNROLL
    for (int i = 0; i < width; i++) {
      if (i > 0)
        count += by_dx[-i] - by_dx[width - i] - (Bins)(own == *(const Bins *)(row + x - i));
      *(Bins *)&counters[i][x] = (first + count * TALLY_COUNTER_STEP) & valid;
    }
  }
}

TALLY_INLINE void match_block(const TallyTextureBlock *block, const TallyHistogramPass *pass,
                              int width, int height, uint64_t *restrict out) {
  const ptrdiff_t pitch = block->plane.width;
  const uint64_t *increments = pass->increments;
  uint16_t entering[MATCH_WINDOW][MATCH_PITCH], leaving[MATCH_WINDOW][MATCH_PITCH] = {{0}};
  uint64_t totals[TALLY_BLOCK_SIDE] = {0};
  for (int y = 0; y < block->cells.height + height - 1; y++) {
    const int above = MIN(y, height - 1);
    const uint16_t *row = block->bins + y * pitch;
    match_row(pass, row, row - above * pitch, above, pitch, width, block->pitch, entering);
    if (y >= height)
      match_row(pass, row - height * pitch, row - above * pitch, above, pitch, width, block->pitch,
                leaving);
    for (int x = 0; x < block->pitch; x++) {
      uint64_t total = totals[x];
      TALLY_UNROLL
      for (int i = 0; i < width; i++)
        total += increments[entering[i][x + i]] - increments[leaving[i][x + i]];
      __asm__("" : "+r"(total)); /* gathering into a vector costs more than it saves */
      totals[x] = total;
    }
    if (y >= height - 1)
      memcpy(out + (size_t)(y - height + 1) * block->pitch, totals, block->pitch * sizeof *totals);
  }
}

static bool suits_matching(const TallyWindowPlan *plan, const TallyHistogramPass *pass,
                           const TallyPairSpan *span) {
  return plan->shape.step == 1 && plan->shape.group_size * pass->taps == 1 && pass->increments &&
         plan->shape.window <= MATCH_WINDOW && span->width > 0;
}

/* With its width a constant, a row's matches stay in registers. */
static __attribute__((noinline)) void match_histograms(const TallyTextureBlock *block,
                                                       const TallyHistogramPass *pass,
                                                       const TallyPairSpan *span, uint64_t *out) {
  switch (span->width) {
  case 4:
    match_block(block, pass, 4, span->height, out);
    break;
  case 5:
    match_block(block, pass, 5, span->height, out);
    break;
  case 6:
    match_block(block, pass, 6, span->height, out);
    break;
  case 7:
    match_block(block, pass, 7, span->height, out);
    break;
  case 8:
    match_block(block, pass, 8, span->height, out);
    break;
  case 9:
    match_block(block, pass, 9, span->height, out);
    break;
  default:
    match_block(block, pass, span->width & 3, span->height, out);
  }
}
