/* From pixels to rows of sources on the CPU, compiled by common/simd.c for each instruction set. */
#pragma once

#include "common/stamps/quads.h"
#include "common/stamps/scatter-cpu.h"

static void read_blurs(void *context, int row, TallyWorker *worker G_GNUC_UNUSED) {
  const TallyScatterWork *work = context;
  const TallyScatter plan = *work->plan;
  const TallyFrame frame = work->frame;
  const size_t width = frame.pixels.width;
  int16_t *raw = work->blurs.raw;
  for (size_t at = row * width; at < (row + 1) * width; at++)
    raw[at] = (int16_t)tally_raw_blur(&plan, &frame, at);
}

static __attribute__((noinline)) void snap_run(int step, int reach, int width, const int16_t *above,
                                               const int16_t *row, const int16_t *below,
                                               int16_t *restrict out) {
  for (int x = reach; x < width - reach; x++)
    out[x] = tally_snap_between(step, above + x, row + x, below + x, -reach, 0, reach);
}

static void snap_blurs(void *context, int block_row, TallyWorker *worker G_GNUC_UNUSED) {
  const TallyScatterWork *work = context;
  const TallyRect rect = work->frame.pixels;
  const int top = rect.y + block_row * TALLY_BLUR_BLOCK, reach = work->plan->snap_reach,
            step = work->plan->snap_step;
  const int16_t *raw = work->blurs.raw;
  for (int y = top; y < MIN(top + TALLY_BLUR_BLOCK, rect.y + rect.height); y++) {
    const size_t first = tally_rect_index(rect, rect.x, y);
    const int16_t *above = raw + tally_nearest_index(rect, rect.x, y - reach),
                  *below = raw + tally_nearest_index(rect, rect.x, y + reach);
    int16_t *out = work->blurs.snapped + first;
    snap_run(step, reach, rect.width, above, raw + first, below, out);
    for (int x = 0; x < MIN(reach, rect.width); x++) {
      out[x] = tally_snapped_blur(work->plan, &work->frame, raw, rect.x + x, y);
      out[rect.width - 1 - x] =
          tally_snapped_blur(work->plan, &work->frame, raw, rect.x + rect.width - 1 - x, y);
    }
  }
  for (int column = 0; column < tally_blur_blocks(rect).width; column++)
    tally_set_blur_range(&work->blurs, column, block_row);
}

/* A lens on RGB is the usual job, and a copy of its plan with those facts as constants spares the
 * loops most of their questions. */
TALLY_INLINE bool is_usual(const TallyScatter *plan) {
  return plan->lens && plan->coding.colours == 3 && !plan->coding.alpha;
}

TALLY_INLINE TallyScatter usual_plan(const TallyScatter *plan) {
  TallyScatter usual = *plan;
  usual.lens = true;
  usual.coding.colours = 3;
  usual.coding.alpha = false;
  usual.channels = 4;
  usual.planes = 1;
  return usual;
}

TALLY_INLINE void list_row(const TallyScatterWork *work, TallyScatter plan, int index,
                           TallyWorker *worker) {
  const TallyFrame frame = work->frame;
  const TallyBlurs blurs = work->blurs;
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
          tally_emitter_at(&plan, &frame, &blurs, layer, x, around.y + index);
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

static void list_sources(void *context, int index, TallyWorker *worker) {
  const TallyScatterWork *work = context;
  if (is_usual(work->plan))
    list_row(work, usual_plan(work->plan), index, worker);
  else
    list_row(work, *work->plan, index, worker);
}
