/* Histogram sums of small windows on the CPU, with no histogram: a pair's count is the number of
 * equal pairs near it, and SIMD lanes compare a whole run of pairs at once, a byte to a lane. */
#pragma once

#include "common/texture/byte-sums-simd.h"
#include "common/texture/windows-cpu.h"

enum {
  MATCH_LANES = sizeof(Bytes),
  MATCH_COLUMNS = TALLY_BLOCK_SIDE + TALLY_MATCH_WINDOW - 1,
  MATCH_PITCH = MATCH_COLUMNS + MATCH_LANES, /* lanes beyond a row's ends are in no window */
  FAR_BIN = 255,
  MATCH_RING = 16, /* rows, which hold a window and the one that leaves */
};

G_STATIC_ASSERT(MATCH_COLUMNS % MATCH_LANES == 0);

typedef struct {
  uint8_t weights[MATCH_PITCH]; /* 2 on the matrix's diagonal, 1 off it, 0 for an invalid pair */
  uint8_t capped[MATCH_PITCH];  /* each pair's bin, up to FAR_BIN */
  uint8_t low[MATCH_PITCH], high[MATCH_PITCH]; /* its bytes */
} MatchRow;

/* counts[i][x] is for the pair at column x, when it is the i-th of its row in a window. It counts
 * that pair, those before it in that row, and those in the window's other rows, and is 0 for an
 * invalid pair. */
typedef uint8_t MatchCounts[TALLY_MATCH_WINDOW][MATCH_PITCH];

TALLY_INLINE void split_bins(const TallyHistogramPass *pass, const uint16_t *restrict bins,
                             int columns, MatchRow *restrict row) {
  const uint8_t no_low = (uint8_t)pass->bins, no_high = (uint8_t)(pass->bins >> 8);
  const uint8_t last_diagonal = (uint8_t)(pass->diagonal_bins - 1),
                diagonal = pass->diagonal_bins > 0;
  for (int x = 0; x < columns; x += MATCH_LANES) {
    Bytes low, high;
    split_bytes(bins + x, &low, &high);
    const Bytes fits = (Bytes)(high == 0), invalid = (Bytes)((low == no_low) & (high == no_high));
    store_bytes(row->weights + x, 1 + invalid + (fits & (Bytes)(low <= last_diagonal) & diagonal));
    store_bytes(row->capped + x, low | ~fits);
    store_bytes(row->low + x, low);
    store_bytes(row->high + x, high);
  }
  memset(row->weights + columns, 0, MATCH_LANES);
}

/* −1 in the lanes whose pairs, from x in one row and from x + dx in another, are equal. Without
 * `has_far`, that holds only for bins below FAR_BIN. */
TALLY_INLINE Bytes same_bins(bool has_far, const MatchRow *row, const MatchRow *other, ptrdiff_t x,
                             int dx) {
  if (!has_far)
    return (Bytes)(load_bytes(row->capped + x) == load_bytes(other->capped + x + dx));
  return (Bytes)(load_bytes(row->low + x) == load_bytes(other->low + x + dx)) &
         (Bytes)(load_bytes(row->high + x) == load_bytes(other->high + x + dx));
}

/* The window's other rows are those of the ring from `first` to before `end`. */
TALLY_INLINE void match_run(bool has_far, const MatchRow *restrict row, const MatchRow *ring,
                            unsigned first, unsigned end, int width, ptrdiff_t x, Bytes valid,
                            uint8_t (*restrict counts)[MATCH_PITCH]) {
  Bytes matches[2 * TALLY_MATCH_WINDOW], *by_dx = matches + TALLY_MATCH_WINDOW;
  TALLY_UNROLL
  for (int dx = 1 - width; dx < width; dx++)
    by_dx[dx] = (Bytes){0};
  for (unsigned y = first; y < end; y++) {
    TALLY_UNROLL
    for (int dx = 1 - width; dx < width; dx++)
      by_dx[dx] -= same_bins(has_far, row, &ring[y % MATCH_RING], x, dx);
  }
  Bytes count = by_dx[0] + 1;
  TALLY_UNROLL
  for (int dx = 1; dx < width; dx++)
    count += by_dx[dx];
  TALLY_UNROLL
  for (int i = 0; i < width; i++) {
    if (i > 0)
      count += by_dx[-i] - by_dx[width - i] - same_bins(has_far, row, row, x, -i);
    store_bytes(&counts[i][x], count & valid);
  }
}

/* Cells are numbered from the diagonal, so most runs have no far one, and take half the time. */
TALLY_INLINE void match_row(const MatchRow *row, const MatchRow *ring, unsigned first, unsigned end,
                            int width, int columns, MatchCounts counts) {
  for (ptrdiff_t x = 0; x < columns; x += MATCH_LANES) {
    const Bytes valid = (Bytes)(load_bytes(row->weights + x) != 0);
    if (any_lane(valid & (Bytes)(load_bytes(row->capped + x) == FAR_BIN)))
      match_run(true, row, ring, first, end, width, x, valid, counts);
    else
      match_run(false, row, ring, first, end, width, x, valid, counts);
  }
}

/* A row that enters or leaves the windows. */
typedef struct {
  const uint8_t *weights;
  MatchCounts counts;
} MovedRow;

/* Turns counts into a histogram's counters. */
TALLY_INLINE void code_counts(MovedRow *row, int width, int columns) {
  for (int x = 0; x < columns; x += MATCH_LANES) {
    const Bytes weights = load_bytes(row->weights + x);
    const Bytes empty = (weights + (TALLY_EMPTY_COUNTER - 1)) & (Bytes)(weights != 0);
    for (int i = 0; i < width; i++)
      store_bytes(&row->counts[i][x], empty + load_bytes(&row->counts[i][x]) * TALLY_COUNTER_STEP);
  }
}

TALLY_INLINE void move_totals(const uint64_t *increments, const MovedRow *entering,
                              const MovedRow *leaving, int width, int count, uint64_t *totals) {
  for (int x = 0; x < count; x++) {
    uint64_t total = totals[x];
    TALLY_UNROLL
    for (int i = 0; i < width; i++)
      total += increments[entering->counts[i][x + i]] - increments[leaving->counts[i][x + i]];
    __asm__("" : "+r"(total)); /* gathering into a vector costs more than it saves */
    totals[x] = total;
  }
}

#ifdef __AVX2__
/* The same for a usual layout. `sums` has one for each run of lanes. */
TALLY_INLINE void move_byte_sums(const ByteTables *tables, const MovedRow *entering,
                                 const MovedRow *leaving, int width, int count, ByteSums *sums,
                                 uint64_t *totals) {
  for (int x = 0; x < count; x += MATCH_LANES, sums++) {
    __m256i counts[TALLY_MATCH_WINDOW][2];
    TALLY_UNROLL
    for (int i = 0; i < width; i++) {
      interleave(load_bytes(&entering->counts[i][x + i]), load_bytes(&leaving->counts[i][x + i]),
                 counts[i]);
      add_ranks(sums, counts[i], load_bytes(entering->weights + x + i),
                load_bytes(leaving->weights + x + i));
    }
    for (int half = 0; half < 2; half++)
      add_logs(sums, tables, half, width, counts);
    store_byte_sums(sums, totals + x);
  }
}
#endif

TALLY_INLINE void match_block(const TallyWindowLayout *layout, const TallyTextureBlock *block,
                              const TallyHistogramPass *pass, int width, int height,
                              uint64_t *restrict out) {
  const int count = block->pitch, columns = count + width - 1;
  MatchRow ring[MATCH_RING] = {0};
  MovedRow moved[2] = {{.weights = ring[0].weights}, {.weights = ring[MATCH_RING - 1].weights}};
  uint64_t totals[MATCH_COLUMNS] = {0};
#ifdef __AVX2__
  ByteTables tables;
  ByteSums sums[MATCH_COLUMNS / MATCH_LANES] = {0};
  const bool by_bytes =
      layout->usual && fill_byte_tables(&tables, layout->usual_logs, width, height);
#else
  const bool by_bytes = false;
  (void)layout;
#endif
  for (int y = 0; y < block->cells.height + height - 1; y++) {
    split_bins(pass, block->bins + (size_t)y * block->plane.width, columns, &ring[y % MATCH_RING]);
    for (int leaves = 0; leaves <= (y >= height); leaves++) {
      const MatchRow *row = &ring[(y - leaves * height) % MATCH_RING];
      moved[leaves].weights = row->weights;
      match_row(row, ring, MAX(y - height + 1, 0), y, width, columns, moved[leaves].counts);
      if (!by_bytes)
        code_counts(&moved[leaves], width, columns);
    }
    if (!by_bytes)
      move_totals(pass->increments, &moved[0], &moved[1], width, count, totals);
#ifdef __AVX2__
    else
      move_byte_sums(&tables, &moved[0], &moved[1], width, count, sums, totals);
#endif
    if (y >= height - 1)
      memcpy(out + (size_t)(y - height + 1) * count, totals, count * sizeof *totals);
  }
}

/* With its width a constant, a row's matches stay in registers. */
static __attribute__((noinline)) void match_histograms(const TallyWindowLayout *layout,
                                                       const TallyTextureBlock *block,
                                                       const TallyHistogramPass *pass,
                                                       const TallyPairSpan *span, uint64_t *out) {
  switch (span->width) {
  case 2:
    match_block(layout, block, pass, 2, span->height, out);
    break;
  case 3:
    match_block(layout, block, pass, 3, span->height, out);
    break;
  case 4:
    match_block(layout, block, pass, 4, span->height, out);
    break;
  case 5:
    match_block(layout, block, pass, 5, span->height, out);
    break;
  case 6:
    match_block(layout, block, pass, 6, span->height, out);
    break;
  case 7:
    match_block(layout, block, pass, 7, span->height, out);
    break;
  case 8:
    match_block(layout, block, pass, 8, span->height, out);
    break;
  case 9:
    match_block(layout, block, pass, 9, span->height, out);
    break;
  default:
    match_block(layout, block, pass, 1, span->height, out);
  }
}
