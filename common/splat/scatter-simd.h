/* The inner loops of the `scatter` stage on the CPU, compiled by common/simd.c for each instruction
 * set. */
#pragma once

#include "common/arena.h"
#include "common/splat/quads.h"
#include "common/splat/scatter-cpu.h"

/* All rows' sources in this many columns are stamped together, while their sums are in the cache.
 */
enum { STRIDE_COLUMNS = 16 };

static void list_sources(void *context, int index, TallyWorker *worker) {
  const TallyScatterWork *work = context;
  const TallyScatter plan = *work->plan;
  const TallyRect around = work->around;
  const size_t most = (size_t)around.width * plan.layers;
  TallyListed *found = tally_worker_scratch(worker, sizeof *found * most), *end = found;
  TallySourceRow *row = &work->rows[index];
  int next[TALLY_MAX_SLICES] = {0};
  *row = (TallySourceRow){.sources = work->sources + most * index};
  for (int x = around.x; x < around.x + around.width; x++) {
    TALLY_UNROLL
    for (int layer = 0; layer < 2; layer++) {
      if (layer == plan.layers)
        break;
      const TallyEmitter emitter =
          tally_emitter_at(&plan, &work->frame, &work->blurs, layer, x, around.y + index);
      if (emitter.stamp == TALLY_NO_STAMP)
        continue;
      emit_quad((Quad *)end->values, &plan, emitter);
      end->x = x;
      end++->stamp = emitter.stamp;
      const TallyStamp *stamp = &plan.stamps[emitter.stamp];
      next[stamp->slice]++;
      row->reaches[stamp->slice] = MAX(row->reaches[stamp->slice], stamp->reach);
    }
  }
  for (int slice = 0; slice < plan.slices; slice++) {
    row->starts[slice + 1] = row->starts[slice] + next[slice];
    next[slice] = row->starts[slice];
  }
  for (; found < end; found++)
    row->sources[next[plan.stamps[found->stamp].slice]++] = *found;
}

/* The sources of one row that a slice has yet to stamp. */
typedef struct {
  const TallyListed *next, *end;
  int y;
} Cursor;

typedef struct {
  TallyRect cells;
  int left; /* the first column of the sums, which have margins so that no tap is clipped */
  Quad *sums;
  uint64_t *fifths; /* the coverage of RGBA */
  TallyExposure *exposures;
  Cursor *cursors;
} ScatterBlock;

TALLY_INLINE void add_taps(const TallyScatterWork *work, const ScatterBlock *block,
                           const Quad *values, const TallyStamp *stamp, bool five, int x, int y) {
  const int top = MAX(block->cells.y - y, -stamp->reach),
            end = MIN(block->cells.y + block->cells.height - y, stamp->reach + 1);
  if (top >= end)
    return;
  Factor factor;
  split_factor(&factor, values);
  const uint64_t coverage = five ? (uint64_t)tally_round_wide(stamp->scale) : 0;
  const ptrdiff_t centre =
      (ptrdiff_t)sizeof(uint64_t) * ((x - block->left) * TALLY_SCATTER_ROWS + y - block->cells.y);
  const int32_t *rows = work->plan->row_starts + stamp->rows + stamp->reach;
  char *sums = (char *)block->sums + 4 * centre, *fifths = (char *)block->fifths + centre;
  TALLY_UNROLL_SOME
  for (const TallyPlacedTap *tap = work->taps + rows[top], *last = work->taps + rows[end];
       tap < last; tap++) {
    const ptrdiff_t offset = tap->offset;
    if (five)
      *(uint64_t *)(fifths + offset) += coverage * (uint64_t)tap->weight;
    add_product((Quad *)(sums + 4 * offset), &factor, tap->weight);
  }
}

static void add_sources(const TallyScatterWork *work, const ScatterBlock *block, Cursor *cursor,
                        int end_x) {
  const TallyScatter *plan = work->plan;
  const TallyListed *source = cursor->next;
  for (; source < cursor->end && source->x < end_x; source++) {
    const TallyStamp *stamp = &plan->stamps[source->stamp];
    if (plan->channels > 4)
      add_taps(work, block, (const Quad *)source->values, stamp, true, source->x, cursor->y);
    else if (plan->planes == 1)
      add_taps(work, block, (const Quad *)source->values, stamp, false, source->x, cursor->y);
    else
      for (int plane = 0; plane < plan->planes; plane++) {
        Quad values = *(const Quad *)source->values;
        keep_plane(&values, plane);
        add_taps(work, block, &values, stamp + plane, false, source->x, cursor->y);
      }
  }
  cursor->next = source;
}

static const TallyListed *first_from(const TallyListed *first, const TallyListed *end, int x) {
  while (first < end) {
    const TallyListed *middle = first + (end - first) / 2;
    if (middle->x < x)
      first = middle + 1;
    else
      end = middle;
  }
  return first;
}

/* Columns from `left` to before `right`, whose sums are left zero. */
static void expose_columns(const TallyScatter *shared_plan, const ScatterBlock *block, int left,
                           int right) {
  const TallyScatter plan = *shared_plan;
  const TallyRect cells = block->cells;
  Quad running[TALLY_SCATTER_ROWS] = {{0}};
  uint64_t coverage[TALLY_SCATTER_ROWS] = {0};
  for (int x = left; x < right; x++) {
    const size_t first = (size_t)(x - block->left) * TALLY_SCATTER_ROWS;
    for (int y = 0; y < TALLY_SCATTER_ROWS; y++) {
      running[y] += block->sums[first + y];
      block->sums[first + y] = (Quad){0};
    }
    for (int y = 0; plan.channels > 4 && y < TALLY_SCATTER_ROWS; y++) {
      coverage[y] += block->fifths[first + y];
      block->fifths[first + y] = 0;
    }
    for (int y = 0; x >= cells.x && x < cells.x + cells.width && y < cells.height; y++)
      expose_quad(&plan, &running[y], coverage[y],
                  &block->exposures[(x - cells.x) * TALLY_SCATTER_ROWS + y]);
  }
}

static void add_slice(const TallyScatterWork *work, const ScatterBlock *block, int slice) {
  const TallyRect cells = block->cells;
  int left = G_MAXINT, right = G_MININT, reach = 0;
  Cursor *last = block->cursors;
  for (int y = cells.y - work->plan->reach; y < cells.y + cells.height + work->plan->reach; y++) {
    const TallySourceRow *row = &work->rows[y - work->around.y];
    const int row_reach = row->reaches[slice];
    if (MAX(cells.y - y, y + 1 - cells.y - cells.height) > row_reach)
      continue;
    const TallyListed *end = row->sources + row->starts[slice + 1],
                      *first =
                          first_from(row->sources + row->starts[slice], end, cells.x - row_reach);
    end = first_from(first, end, cells.x + cells.width + row_reach);
    if (first == end)
      continue;
    *last++ = (Cursor){first, end, y};
    left = MIN(left, first->x);
    right = MAX(right, end[-1].x);
    reach = MAX(reach, row_reach);
  }
  for (int x = left; x <= right; x += STRIDE_COLUMNS)
    for (Cursor *cursor = block->cursors; cursor < last; cursor++)
      if (cursor->next < cursor->end && cursor->next->x < x + STRIDE_COLUMNS)
        add_sources(work, block, cursor, x + STRIDE_COLUMNS);
  if (left <= right)
    expose_columns(work->plan, block, left - reach, right + reach + 2);
}

static size_t lay_out_block(ScatterBlock *block, const TallyScatter *plan, void *memory) {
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
  const TallyScatter plan = *work->plan;
  const TallyRect cells =
      tally_block_of(work->frame.cells, work->block_width, TALLY_SCATTER_ROWS, task);
  ScatterBlock block = {.cells = cells};
  const size_t size = lay_out_block(&block, &plan, NULL);
  lay_out_block(&block, &plan, memset(tally_worker_scratch(worker, size), 0, size));
  for (int slice = plan.slices - 1; slice >= 0; slice--)
    add_slice(work, &block, slice);
  for (int left = 0; left < cells.width; left += STRIDE_COLUMNS)
    for (int y = 0; y < cells.height; y++)
      for (int x = left; x < MIN(left + STRIDE_COLUMNS, cells.width); x++)
        tally_develop(&plan, &work->frame, cells.x + x, cells.y + y,
                      block.exposures[x * TALLY_SCATTER_ROWS + y]);
}
