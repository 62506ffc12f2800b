/* The inner loops of the `scatter` stage on the CPU, compiled by common/simd.c for each instruction
 * set. */
#pragma once

#include "common/parallel.h"
#include "common/splat/scatter-cpu.h"

/* Four channels of a cell are added at once. A fifth, and stamps that differ by channel, go one by
 * one. */
typedef uint64_t FourSums __attribute__((vector_size(32), aligned(8), may_alias));

TALLY_INLINE void add_taps(const TallyScatter *plan, TallyRect band, const TallyListed *source,
                           int y, int first, int count, int pitch, uint64_t *sums) {
  const TallyStamp *stamp = &plan->stamps[source->emitter.stamp + first];
  const int top = MAX(band.y - y, -stamp->reach),
            end = MIN(band.y + band.height - y, stamp->reach + 1);
  if (top >= end)
    return;
  uint64_t values[TALLY_MAX_CHANNELS] = {0};
  for (int i = 0; i < count; i++)
    values[i] = tally_emitted(plan, source->emitter.light, first + i, stamp->scale);
  const FourSums four = {values[0], values[1], values[2], values[3]};
  const int32_t *rows = plan->row_starts + stamp->rows + stamp->reach;
  const int x = source->x - band.x,
            width = band.width + 1; /* the spare column takes what falls to the right */
  for (const TallyTap *tap = plan->taps + rows[top], *last = plan->taps + rows[end]; tap < last;
       tap++) {
    uint64_t *cell =
        sums +
        ((ptrdiff_t)(y - band.y + tap->dy) * width + CLAMP(x + tap->dx, 0, band.width)) * pitch +
        first;
    if (count >= 4)
      *(FourSums *)cell += four * (uint64_t)tap->weight;
    for (int i = count >= 4 ? 4 : 0; i < count; i++)
      cell[i] += values[i] * tap->weight;
  }
}

static void add_sources(const TallyScatter *plan, TallyRect band, const TallyListed *source,
                        const TallyListed *end, int y, uint64_t *sums) {
  for (; source < end; source++) {
    if (plan->planes > 1)
      for (int channel = 0; channel < plan->channels; channel++)
        add_taps(plan, band, source, y, channel, 1, plan->channels, sums);
    else if (plan->channels == 4)
      add_taps(plan, band, source, y, 0, 4, 4, sums);
    else if (plan->channels == 3)
      add_taps(plan, band, source, y, 0, 3, 3, sums);
    else if (plan->channels == 5)
      add_taps(plan, band, source, y, 0, 5, 5, sums);
    else
      add_taps(plan, band, source, y, 0, plan->channels & 3, plan->channels, sums);
  }
}

/* Leaves the sums zero. */
static void expose_band(const TallyScatter *plan, TallyRect band, uint64_t *sums,
                        TallyExposure *exposures) {
  for (int y = 0; y < band.height; y++) {
    uint64_t running[TALLY_MAX_CHANNELS] = {0};
    for (int x = 0; x < band.width; x++) {
      TALLY_UNROLL
      for (int channel = 0; channel < TALLY_MAX_CHANNELS; channel++)
        running[channel] += channel < plan->channels ? sums[x * plan->channels + channel] : 0;
      tally_expose(plan, (const int64_t *)running, exposures++);
    }
    memset(sums, 0, sizeof *sums * (band.width + 1) * plan->channels);
    sums += (ptrdiff_t)(band.width + 1) * plan->channels;
  }
}

static void scatter_band(void *context, int task, TallyWorker *worker) {
  const TallyScatterWork *work = context;
  const TallyScatter *plan = work->plan;
  const TallyRect cells = work->frame.cells;
  const TallyRect band =
      tally_rect_intersect(cells, (TallyRect){cells.x, cells.y + task * TALLY_SCATTER_ROWS,
                                              cells.width, TALLY_SCATTER_ROWS});
  const size_t sum_count = (size_t)(band.width + 1) * band.height * plan->channels;
  const size_t size = sizeof(uint64_t) * sum_count + sizeof(TallyExposure) * tally_rect_area(band);
  uint64_t *sums = memset(tally_worker_scratch(worker, size), 0, size);
  TallyExposure *exposures = (TallyExposure *)(sums + sum_count);
  for (int slice = plan->slices - 1; slice >= 0; slice--) {
    bool lit = false;
    for (int y = band.y - plan->reach; y < band.y + band.height + plan->reach; y++) {
      const TallySourceRow *row = &work->rows[y - work->around.y];
      if (row->starts[slice] == row->starts[slice + 1] ||
          MAX(band.y - y, y + 1 - band.y - band.height) > row->reaches[slice])
        continue;
      add_sources(plan, band, row->sources + row->starts[slice],
                  row->sources + row->starts[slice + 1], y, sums);
      lit = true;
    }
    if (lit)
      expose_band(plan, band, sums, exposures);
  }
  for (int y = band.y; y < band.y + band.height; y++)
    for (int x = band.x; x < band.x + band.width; x++)
      tally_develop(plan, &work->frame, x, y, *exposures++);
}
