/* Stamping on the CPU, compiled by simd.c for each instruction set. */
#pragma once

#include "common/base/arena.h"
#include "common/stamps/quads.h"
#include "common/stamps/scatter-cpu.h"

/* All rows' sources in this many columns are stamped together, while their sums are in the cache.
 */
enum { STRIDE_COLUMNS = 16 };
enum { TAP_BATCH = 8 };

/* The sources of one row that a slice has yet to stamp. */
typedef struct {
  const TallyListedSource *next, *end;
  int y;
} Cursor;

typedef struct {
  TallyRect cells;
  int left; /* the first column of the sums, which have margins so that taps need no clipping */
  Quad *sums;
  uint64_t *fifths; /* the coverage of RGBA */
  TallyExposure *exposures;
  Cursor *cursors;
} ScatterBlock;

/* All places are read before any is written, so that no load waits for an earlier store. */
TALLY_INLINE void add_batch(const TallyPlacedTap *taps, int count, const Factor *factor, char *sums,
                            char *fifths, bool five, uint64_t coverage) {
  ptrdiff_t offsets[TAP_BATCH];
  TALLY_UNROLL
  for (int i = 0; i < count; i++)
    offsets[i] = taps[i].offset;
  TALLY_UNROLL
  for (int i = 0; i < count; i++) {
    add_product((Quad *)(sums + 4 * offsets[i]), factor, taps[i].weight);
    if (five)
      *(uint64_t *)(fifths + offsets[i]) += coverage * (uint64_t)taps[i].weight;
  }
}

TALLY_INLINE void add_run(const TallyPlacedTap *tap, const TallyPlacedTap *last,
                          const Factor *factor, char *sums, char *fifths, bool five,
                          uint64_t coverage) {
  for (; last - tap >= TAP_BATCH; tap += TAP_BATCH)
    add_batch(tap, TAP_BATCH, factor, sums, fifths, five, coverage);
  for (; last - tap >= 2; tap += 2)
    add_batch(tap, 2, factor, sums, fifths, five, coverage);
  if (tap < last)
    add_batch(tap, 1, factor, sums, fifths, five, coverage);
}

/* Of `count` taps in order, how many lie before `offset`. No branch depends on the taps. */
TALLY_INLINE int count_before(const TallyPlacedTap *taps, int count, int32_t offset) {
  const TallyPlacedTap *first = taps;
  for (; count > 1; count -= count / 2)
    first += first[count / 2].offset < offset ? count / 2 : 0;
  return (int)(first - taps) + (count > 0 && first->offset < offset);
}

/* Adds rows `top` to `end` of a kernel, between columns `left` and `right` of its own. The
 * differences further left count as one, their sum, and those further right show nowhere. */
TALLY_INLINE void add_clipped(const TallyScatterWork *work, const Factor *factor,
                              const int32_t *rows, char *sums, int top, int end, int left,
                              int right) {
  for (int dy = top; dy < end; dy++) {
    const TallyPlacedTap *taps = work->taps + rows[dy];
    const int count = rows[dy + 1] - rows[dy],
              first = count_before(taps, count, tally_tap_offset(left, dy)),
              last = count_before(taps, count, tally_tap_offset(right, dy));
    if (first > 0)
      add_product((Quad *)(sums + 4 * (ptrdiff_t)tally_tap_offset(left, dy)), factor,
                  work->plan->running_weights[rows[dy] + first - 1]);
    add_run(taps + first, taps + last, factor, sums, sums, false, 0);
  }
}

TALLY_INLINE bool clipping_pays(int taps, int rows, int reach, int left, int right) {
  const int outside = MAX(left + reach, 0) + MAX(reach + 1 - right, 0);
  return (int64_t)taps * outside > (int64_t)TALLY_CLIPPING_TAPS * rows * (2 * reach + 1);
}

TALLY_INLINE void add_taps(const TallyScatterWork *work, const ScatterBlock *block,
                           const Quad *values, const TallyStamp *stamp, bool five, bool clips,
                           int x, int y) {
  const int top = MAX(block->cells.y - y, -stamp->reach),
            end = MIN(block->cells.y + block->cells.height - y, stamp->reach + 1);
  if (top >= end)
    return;
  Factor factor;
  split_factor(&factor, values);
  const uint64_t coverage = five ? (uint64_t)tally_round_wide(stamp->scale) : 0;
  const ptrdiff_t centre = tally_tap_offset(x - block->left, y - block->cells.y);
  const int32_t *rows = work->plan->row_starts + stamp->rows + stamp->reach;
  char *sums = (char *)block->sums + 4 * centre, *fifths = (char *)block->fifths + centre;
  __asm__("" : "+r"(sums)); /* or the compiler adds up its parts again for every tap */
  const int left = block->cells.x - x, right = left + block->cells.width;
  if (clips && clipping_pays(rows[end] - rows[top], end - top, stamp->reach, left, right))
    add_clipped(work, &factor, rows, sums, top, end, left, right);
  else
    add_run(work->taps + rows[top], work->taps + rows[end], &factor, sums, fifths, five, coverage);
}

TALLY_INLINE void add_sources(const TallyScatterWork *work, const ScatterBlock *block,
                              Cursor *cursor, int end_x, bool clips) {
  const TallyStamping *plan = work->plan;
  const TallyListedSource *source = cursor->next;
  for (; source < cursor->end && source->x < end_x; source++) {
    const TallyStamp *stamp = &plan->stamps[source->stamp];
    __builtin_prefetch(source + STRIDE_COLUMNS);
    if (plan->channels > 4)
      add_taps(work, block, (const Quad *)source->values, stamp, true, false, source->x, cursor->y);
    else if (plan->planes == 1)
      add_taps(work, block, (const Quad *)source->values, stamp, false, clips, source->x,
               cursor->y);
    else
      for (int plane = 0; plane < plan->planes; plane++) {
        Quad values = *(const Quad *)source->values;
        keep_plane(&values, plane);
        add_taps(work, block, &values, stamp + plane, false, clips, source->x, cursor->y);
      }
  }
  cursor->next = source;
}

/* Apart from add_slice(), whose loop for short rows has no register to spare. */
static __attribute__((noinline)) void add_soft_sources(const TallyScatterWork *work,
                                                       const ScatterBlock *block, Cursor *cursor,
                                                       int end_x) {
  add_sources(work, block, cursor, end_x, true);
}

static const TallyListedSource *first_from(const TallyListedSource *first,
                                           const TallyListedSource *end, int x) {
  while (first < end) {
    const TallyListedSource *middle = first + (end - first) / 2;
    if (middle->x < x)
      first = middle + 1;
    else
      end = middle;
  }
  return first;
}

/* The sums along each row of a block, up to column `x`. */
typedef struct {
  _Alignas(32) TallyColumnSums column;
  int x;
} RunningSums;

/* Leaves their sums zero. */
static __attribute__((noinline)) void expose_columns_before(const TallyScatterWork *work,
                                                            const ScatterBlock *block,
                                                            RunningSums *running, int end) {
  Quad *totals = (Quad *)running->column.sums;
  uint64_t *total_fifths = (uint64_t *)running->column.fifths;
  const bool five = work->plan->channels > 4;
  for (; running->x < end; running->x++) {
    const int column = running->x - block->cells.x;
    const size_t first = (size_t)(running->x - block->left) * TALLY_SCATTER_ROWS;
    Quad *sums = block->sums + first;
    for (int y = 0; y < TALLY_SCATTER_ROWS; y++) {
      totals[y] += sums[y];
      sums[y] = (Quad){0};
    }
    for (int y = 0; five && y < TALLY_SCATTER_ROWS; y++) {
      total_fifths[y] += block->fifths[first + y];
      block->fifths[first + y] = 0;
    }
    if (column >= 0 && column < block->cells.width)
      work->steps->expose_column(work->plan, &running->column,
                                 block->exposures + (size_t)column * TALLY_SCATTER_ROWS);
  }
}

static __attribute__((noinline)) void add_slice(const TallyScatterWork *work,
                                                const ScatterBlock *block, int slice) {
  const TallyRect cells = block->cells;
  int left = G_MAXINT, right = G_MININT, reach = 0;
  Cursor *last = block->cursors;
  for (int y = cells.y - work->plan->reach; y < cells.y + cells.height + work->plan->reach; y++) {
    const TallySourceRow *row = &work->rows[y - work->around.y];
    const int row_reach = row->reaches[slice];
    if (MAX(cells.y - y, y + 1 - cells.y - cells.height) > row_reach)
      continue;
    const TallyListedSource *end = row->sources + row->starts[slice + 1],
                            *first = first_from(row->sources + row->starts[slice], end,
                                                cells.x - row_reach);
    end = first_from(first, end, cells.x + cells.width + row_reach);
    if (first == end)
      continue;
    *last++ = (Cursor){first, end, y};
    left = MIN(left, first->x);
    right = MAX(right, end[-1].x);
    reach = MAX(reach, row_reach);
  }
  if (left > right)
    return;
  RunningSums running = {.x = left - reach};
  /* One block of a huge soft kernel can take minutes. */
  for (int x = left; x <= right && !tally_team_has_stopped(work->team); x += STRIDE_COLUMNS) {
    for (Cursor *cursor = block->cursors; cursor < last; cursor++) {
      if (cursor->next == cursor->end || cursor->next->x >= x + STRIDE_COLUMNS)
        continue;
      if (work->plan->running_weights)
        add_soft_sources(work, block, cursor, x + STRIDE_COLUMNS);
      else
        add_sources(work, block, cursor, x + STRIDE_COLUMNS, false);
    }
    expose_columns_before(work, block, &running, x - reach);
  }
  expose_columns_before(work, block, &running, right + reach + 2);
}

static size_t lay_out_block(ScatterBlock *block, const TallyStamping *plan, void *memory) {
  const size_t sums = (size_t)(block->cells.width + 4 * plan->reach + 1) * TALLY_SCATTER_ROWS;
  TallyArena arena = {memory, 0};
  block->left = block->cells.x - 2 * plan->reach;
  block->fifths = tally_arena_take(&arena, plan->channels > 4 ? sums : 0, sizeof(uint64_t));
  block->sums = tally_arena_take(&arena, sums, sizeof(Quad));
  block->exposures = tally_arena_take(&arena, (size_t)block->cells.width * TALLY_SCATTER_ROWS,
                                      sizeof(TallyExposure));
  block->cursors = tally_arena_take(&arena, TALLY_SCATTER_ROWS + 2 * plan->reach, sizeof(Cursor));
  return arena.used;
}

static void scatter_block(void *context, int task, TallyWorker *worker) {
  const TallyScatterWork *work = context;
  ScatterBlock block = {
      .cells = tally_block_of(work->cells, work->block_width, TALLY_SCATTER_ROWS, task)};
  const size_t size = lay_out_block(&block, work->plan, NULL);
  void *scratch = tally_worker_scratch(worker, size);
  if (!scratch)
    return;
  lay_out_block(&block, work->plan, memset(scratch, 0, size));
  for (int slice = work->plan->slices - 1; slice >= 0; slice--)
    add_slice(work, &block, slice);
  work->steps->develop_block(work->context, block.cells, block.exposures);
}
