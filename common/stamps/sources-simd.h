/* For the TallyScatterSteps that a filter compiles for each instruction set. */
#pragma once

#include "common/stamps/quads.h"
#include "common/stamps/scatter-cpu.h"

/* A row's sources, while they are found from left to right. */
typedef struct {
  TallySourceRow *row;
  TallyListedSource *first, *end;
} RowListing;

/* FALSE has stopped the team. */
TALLY_INLINE bool start_listing(RowListing *listing, const TallyScatterWork *work, int index,
                                TallyWorker *worker) {
  const size_t most = (size_t)work->around.width * work->plan->layers;
  listing->first = listing->end = tally_worker_scratch(worker, sizeof *listing->first * most);
  listing->row = &work->rows[index];
  *listing->row = (TallySourceRow){.sources = work->sources + most * index};
  return listing->first != NULL;
}

TALLY_INLINE void list_source(RowListing *listing, const TallyStamping *plan, TallyEmitter emitter,
                              int x) {
  if (emitter.stamp == TALLY_NO_STAMP)
    return;
  emit_quad((Quad *)listing->end->values, plan, emitter);
  listing->end->x = x;
  listing->end++->stamp = emitter.stamp;
  const TallyStamp *stamp = &plan->stamps[emitter.stamp];
  TallySourceRow *row = listing->row;
  row->starts[stamp->slice + 1]++; /* a count, until the row is sorted */
  row->reaches[stamp->slice] = MAX(row->reaches[stamp->slice], stamp->reach);
}

TALLY_INLINE void sort_by_slice(const RowListing *listing, const TallyStamping *plan) {
  TallySourceRow *row = listing->row;
  int next[TALLY_MAX_SLICES];
  for (int slice = 0; slice < plan->slices; slice++) {
    next[slice] = row->starts[slice];
    row->starts[slice + 1] += row->starts[slice];
  }
  for (const TallyListedSource *source = listing->first; source < listing->end; source++)
    row->sources[next[plan->stamps[source->stamp].slice]++] = *source;
}
