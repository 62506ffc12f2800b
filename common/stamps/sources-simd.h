/* For the TallyScatterSteps that a filter compiles for each instruction set. */
#pragma once

#include "common/stamps/quads.h"
#include "common/stamps/scatter-cpu.h"

/* A row's sources, while they are found from left to right. */
typedef struct {
  TallySourceRow *row;
  Floats *lights;
  int left;
  TallySourceRun *first, *end;
  TallySourceRun open; /* the last so far */
} RowListing;

/* FALSE has stopped the team. */
TALLY_INLINE bool start_listing(RowListing *listing, const TallyScatterWork *work, int index,
                                TallyWorker *worker) {
  const size_t width = work->around.width;
  TallySourceRun *runs = tally_worker_scratch(worker, sizeof *runs * width);
  work->rows[index] =
      (TallySourceRow){.runs = work->runs + width * index, .lights = work->lights + width * index};
  *listing = (RowListing){.row = &work->rows[index],
                          .lights = (Floats *)work->rows[index].lights,
                          .left = work->around.x,
                          .first = runs,
                          .end = runs};
  return runs != NULL;
}

TALLY_INLINE void close_run(RowListing *listing) {
  if (listing->open.count > 0)
    *listing->end++ = listing->open;
}

TALLY_INLINE void list_source(RowListing *listing, const TallyStamping *plan, TallyEmitter emitter,
                              int x) {
  if (emitter.stamp == TALLY_NO_STAMP)
    return;
  const int column = x - listing->left;
  TallySourceRun *open = &listing->open;
  listing->lights[column] = scaled_light(plan, emitter);
  if (emitter.stamp == open->stamp && column == open->column + open->count &&
      open->count < TALLY_LONGEST_RUN) {
    open->count++;
    return;
  }
  close_run(listing);
  *open = (TallySourceRun){.column = column, .stamp = emitter.stamp, .count = 1};
}

TALLY_INLINE void sort_by_slice(RowListing *listing, const TallyStamping *plan) {
  TallySourceRow *row = listing->row;
  close_run(listing);
  for (const TallySourceRun *run = listing->first; run < listing->end; run++) {
    const TallyStamp *stamp = &plan->stamps[run->stamp];
    row->starts[stamp->slice + 1]++;
    row->reaches[stamp->slice] = MAX(row->reaches[stamp->slice], stamp->reach);
  }
  int next[TALLY_MAX_SLICES];
  for (int slice = 0; slice < plan->slices; slice++) {
    next[slice] = row->starts[slice];
    row->starts[slice + 1] += row->starts[slice];
  }
  for (const TallySourceRun *run = listing->first; run < listing->end; run++)
    row->runs[next[plan->stamps[run->stamp].slice]++] = *run;
}
