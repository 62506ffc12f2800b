/* Stamping on the CPU, compiled by simd.c for each instruction set. */
#pragma once

#include "common/base/arena.h"
#include "common/stamps/quads.h"
#include "common/stamps/scatter-cpu.h"

/* All rows' sources in this many columns are stamped together, while their sums are in the cache.
 */
enum { STRIDE_COLUMNS = 2 * TALLY_LONGEST_RUN };
enum { TAP_BATCH = 8 };

/* The runs of one row that a slice has yet to stamp. */
typedef struct {
  const TallySourceRun *next, *end;
  const Floats *lights;
  int y; /* from the top of the block */
} Cursor;

/* Its places count from the corner of the work's `around`, as the runs' columns do. */
typedef struct {
  TallyRect cells;
  int left; /* the first column of the sums, which have margins so that taps need no clipping */
  Quad *sums;
  /* The coverage of RGBA. It is the same along a run, so it is kept as second differences. */
  uint64_t *fifths;
  TallyExposure *exposures;
  Cursor *cursors;
} ScatterBlock;

/* What a run adds, and the place of its first source among the sums. */
typedef struct {
  int count;
  bool five;
  Emission emissions[TALLY_LONGEST_RUN];
  uint64_t coverage;
  char *sums, *fifths;
} Brush;

/* All places are read before any is written, so that no load waits for an earlier store. */
TALLY_INLINE void add_batch(const Brush *brush, const TallyPlacedTap *taps, int count) {
  ptrdiff_t offsets[TAP_BATCH];
  TALLY_UNROLL
  for (int i = 0; i < count; i++)
    offsets[i] = taps[i].offset;
  TALLY_UNROLL
  for (int i = 0; i < count; i++) {
    const int32_t weight = taps[i].weight;
    Quad *sums = (Quad *)(brush->sums + 4 * offsets[i]);
    __asm__("" : "+r"(sums)); /* an indexed address would cost Intel's cores further steps */
    TALLY_UNROLL
    for (ptrdiff_t source = 0; source < brush->count; source++)
      add_emission(&sums[source * TALLY_SCATTER_PITCH], &brush->emissions[source], weight);
    if (brush->five) {
      uint64_t *fifths = (uint64_t *)(brush->fifths + offsets[i]);
      const uint64_t coverage = brush->coverage * (uint64_t)taps[i].weight;
      fifths[0] += coverage;
      fifths[(ptrdiff_t)brush->count * TALLY_SCATTER_PITCH] -= coverage;
    }
  }
}

TALLY_INLINE void add_taps(const Brush *brush, const TallyPlacedTap *tap,
                           const TallyPlacedTap *last) {
  const int batch = brush->count == 1 ? TAP_BATCH : brush->count == 2 ? TAP_BATCH / 2 : 2;
  for (; last - tap >= batch; tap += batch)
    add_batch(brush, tap, batch);
  for (; last - tap >= 2; tap += 2)
    add_batch(brush, tap, 2);
  if (tap < last)
    add_batch(brush, tap, 1);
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
TALLY_INLINE void add_clipped(const TallyScatterWork *work, const Brush *brush, const int32_t *rows,
                              int top, int end, int left, int right) {
  for (int dy = top; dy < end; dy++) {
    const TallyPlacedTap *taps = work->taps + rows[dy];
    const int count = rows[dy + 1] - rows[dy],
              first = count_before(taps, count, tally_tap_offset(left, dy)),
              last = count_before(taps, count, tally_tap_offset(right, dy));
    if (first > 0)
      add_batch(brush,
                &(TallyPlacedTap){tally_tap_offset(left, dy),
                                  work->plan->running_weights[rows[dy] + first - 1]},
                1);
    add_taps(brush, taps + first, taps + last);
  }
}

TALLY_INLINE bool clipping_pays(int taps, int rows, int reach, int left, int right) {
  const int outside = MAX(left + reach, 0) + MAX(reach + 1 - right, 0);
  return (int64_t)taps * outside > (int64_t)TALLY_CLIPPING_TAPS * rows * (2 * reach + 1);
}

/* What add_run() is compiled for. */
typedef struct {
  int count;
  bool five;
  bool general; /* there may be planes, or rows to clip */
} RunKind;

TALLY_INLINE void add_run(const TallyScatterWork *work, const ScatterBlock *block,
                          const Cursor *cursor, TallySourceRun run, RunKind kind, int plane) {
  const TallyStamping *plan = work->plan;
  const TallyStamp *stamp = &plan->stamps[run.stamp + plane];
  const int y = cursor->y, top = MAX(-y, -stamp->reach),
            end = MIN(block->cells.height - y, stamp->reach + 1);
  if (top >= end)
    return;
  const ptrdiff_t centre = tally_tap_offset(run.column - block->left, y);
  Brush brush = {.count = kind.count,
                 .five = kind.five,
                 .coverage = kind.five ? (uint64_t)tally_round_wide(stamp->scale) : 0,
                 .sums = (char *)block->sums + 4 * centre,
                 .fifths = (char *)block->fifths + centre};
  __asm__("" : "+r"(brush.sums)); /* or the compiler adds up its parts again for every tap */
  const Integers kept =
      kind.general && plan->planes > 1 ? (Integers){0, 1, 2, 3} == plane : ~(Integers){0};
  TALLY_UNROLL
  for (int i = 0; i < kind.count; i++)
    round_emission(&brush.emissions[i], (Floats)((Integers)cursor->lights[run.column + i] & kept));
  const int32_t *rows = plan->row_starts + stamp->rows + stamp->reach;
  const int right = block->cells.x + block->cells.width - run.column,
            left = block->cells.x - (run.column + kind.count - 1);
  if (kind.general && plan->running_weights &&
      clipping_pays(rows[end] - rows[top], end - top, stamp->reach, left, right))
    add_clipped(work, &brush, rows, top, end, left, right);
  else
    add_taps(&brush, work->taps + rows[top], work->taps + rows[end]);
}

TALLY_INLINE void add_runs(const TallyScatterWork *work, const ScatterBlock *block, Cursor *cursor,
                           int end_column, bool five, bool general) {
  const TallySourceRun *run = cursor->next;
  for (; run < cursor->end && run->column < end_column; run++) {
    __builtin_prefetch(cursor->lights + run->column + STRIDE_COLUMNS);
    for (int plane = 0; plane < (general ? work->plan->planes : 1); plane++) {
      TALLY_UNROLL
      for (int count = TALLY_LONGEST_RUN; count > 0; count--)
        if (run->count == count)
          add_run(work, block, cursor, *run, (RunKind){count, five, general}, plane);
    }
  }
  cursor->next = run;
}

/* Each is a function of its own, since its loops have no register to spare. */
typedef void (*AddRuns)(const TallyScatterWork *work, const ScatterBlock *block, Cursor *cursor,
                        int end_column);

static void add_usual_runs(const TallyScatterWork *work, const ScatterBlock *block, Cursor *cursor,
                           int end_column) {
  add_runs(work, block, cursor, end_column, false, false);
}

static void add_runs_of_five(const TallyScatterWork *work, const ScatterBlock *block,
                             Cursor *cursor, int end_column) {
  add_runs(work, block, cursor, end_column, true, false);
}

static void add_general_runs(const TallyScatterWork *work, const ScatterBlock *block,
                             Cursor *cursor, int end_column) {
  add_runs(work, block, cursor, end_column, false, true);
}

/* The first that has a source in or after a column. */
static const TallySourceRun *first_from(const TallySourceRun *first, const TallySourceRun *end,
                                        int column) {
  while (first < end) {
    const TallySourceRun *middle = first + (end - first) / 2;
    if (middle->column + middle->count <= column)
      first = middle + 1;
    else
      end = middle;
  }
  return first;
}

/* The sums along each row of a block, up to column `x`. */
typedef struct {
  _Alignas(32) TallyColumnSums column;
  uint64_t fifth_slopes[TALLY_SCATTER_ROWS];
  int x;
} RunningSums;

/* Leaves their sums zero. */
static __attribute__((noinline)) void expose_columns_before(const TallyScatterWork *work,
                                                            const ScatterBlock *block,
                                                            RunningSums *running, int end) {
  Quad *totals = (Quad *)running->column.sums;
  uint64_t *total_fifths = (uint64_t *)running->column.fifths;
  const int rows = block->cells.height;
  for (; running->x < end; running->x++) {
    const int column = running->x - block->cells.x;
    const size_t first = (size_t)(running->x - block->left) * TALLY_SCATTER_PITCH;
    Quad *sums = block->sums + first;
    for (int y = 0; y < rows; y++) {
      totals[y] += sums[y];
      sums[y] = (Quad){0};
    }
    if (work->plan->channels > 4) {
      uint64_t *restrict fifths = block->fifths + first;
      for (int y = 0; y < TALLY_SCATTER_ROWS; y++) {
        total_fifths[y] += running->fifth_slopes[y] += fifths[y];
        fifths[y] = 0;
      }
    }
    if (column >= 0 && column < block->cells.width)
      work->steps->expose_column(work->plan, &running->column,
                                 block->exposures + (size_t)column * TALLY_SCATTER_ROWS);
  }
}

/* One for each row that has sources in a slice near the block. Returns their largest reach. */
static int start_cursors(const TallyScatterWork *work, const ScatterBlock *block, int slice,
                         Cursor **last) {
  const TallyRect cells = block->cells;
  const int layers = work->plan->layers, halo = work->plan->reach;
  int reach = 0;
  for (int i = 0; i < (cells.height + 2 * halo) * layers; i++) {
    const TallySourceRow *row = &work->rows[(cells.y - halo) * layers + i];
    const int y = i / layers - halo, row_reach = row->reaches[slice];
    if (MAX(-y, y + 1 - cells.height) > row_reach)
      continue;
    const int end_column = cells.x + cells.width + row_reach;
    const TallySourceRun *all = row->runs + row->starts[slice + 1],
                         *first =
                             first_from(row->runs + row->starts[slice], all, cells.x - row_reach),
                         *end = first_from(first, all, end_column);
    end += end < all && end->column < end_column;
    if (first == end)
      continue;
    *(*last)++ = (Cursor){first, end, (const Floats *)row->lights, y};
    reach = MAX(reach, row_reach);
  }
  return reach;
}

/* Drops those that are done, and returns the leftmost column that the others have yet to stamp. */
static int tidy_cursors(Cursor *first, Cursor **last) {
  int column = G_MAXINT;
  Cursor *kept = first;
  for (const Cursor *cursor = first; cursor < *last; cursor++)
    if (cursor->next < cursor->end) {
      column = MIN(column, cursor->next->column);
      *kept++ = *cursor;
    }
  *last = kept;
  return column;
}

static void add_slice(const TallyScatterWork *work, const ScatterBlock *block, int slice) {
  const TallyStamping *plan = work->plan;
  const AddRuns add = plan->channels > 4                          ? add_runs_of_five
                      : plan->planes > 1 || plan->running_weights ? add_general_runs
                                                                  : add_usual_runs;
  Cursor *last = block->cursors;
  const int reach = start_cursors(work, block, slice, &last);
  RunningSums running = {.column.rows = block->cells.height, .x = block->left};
  /* One block of a huge soft kernel can take minutes. */
  for (int touched_end = block->left; !tally_team_has_stopped(work->team);) {
    const int x = tidy_cursors(block->cursors, &last);
    expose_columns_before(work, block, &running, MIN(x - reach, touched_end));
    if (last == block->cursors)
      return;
    running.x = MAX(running.x, x - reach); /* no light falls in between */
    for (Cursor *cursor = block->cursors; cursor < last; cursor++)
      if (cursor->next->column < x + STRIDE_COLUMNS)
        add(work, block, cursor, x + STRIDE_COLUMNS);
    touched_end = MIN(x + STRIDE_COLUMNS, block->cells.x + block->cells.width + plan->reach) +
                  TALLY_LONGEST_RUN + reach + 1;
  }
}

static size_t lay_out_block(ScatterBlock *block, const TallyStamping *plan, void *memory) {
  const int margin = tally_scatter_margin(plan);
  const size_t sums = (size_t)(block->cells.width + 2 * margin) * TALLY_SCATTER_PITCH;
  TallyArena arena = {memory, 0};
  block->left = block->cells.x - margin;
  block->fifths = tally_arena_take(&arena, plan->channels > 4 ? sums : 0, sizeof(uint64_t));
  block->sums = tally_arena_take(&arena, sums, sizeof(Quad));
  block->exposures = tally_arena_take(&arena, (size_t)block->cells.width * TALLY_SCATTER_ROWS,
                                      sizeof(TallyExposure));
  block->cursors = tally_arena_take(
      &arena, (size_t)(TALLY_SCATTER_ROWS + 2 * plan->reach) * plan->layers, sizeof(Cursor));
  return arena.used;
}

static void scatter_block(void *context, int task, TallyWorker *worker) {
  const TallyScatterWork *work = context;
  const TallyScatterRound *round = work->rounds;
  for (; task >= round->blocks; round++)
    task -= round->blocks;
  const TallyRect cells =
      tally_block_of(round->cells, round->block_width, round->block_height, task);
  ScatterBlock block = {
      .cells = {cells.x - work->around.x, cells.y - work->around.y, cells.width, cells.height}};
  const size_t size = lay_out_block(&block, work->plan, NULL);
  void *scratch = tally_worker_scratch(worker, size);
  if (!scratch)
    return;
  lay_out_block(&block, work->plan, memset(scratch, 0, size));
  for (int slice = work->plan->slices - 1; slice >= 0; slice--)
    add_slice(work, &block, slice);
  work->steps->develop_block(work->context, cells, block.exposures);
}
