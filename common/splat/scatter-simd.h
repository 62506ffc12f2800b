/* The splat's steps around stamping on the CPU, compiled by simd.c for each instruction set. */
#pragma once

#include "common/splat/loops.h"
#include "common/stamps/sources-simd.h"

static void list_sources(void *context, int index, TallyWorker *worker) {
  const TallyScatterWork *scatter = context;
  const TallySplatWork *work = scatter->context;
  const TallySplat plan = work->plan->splat;
  const TallyStamping stamping = *scatter->plan;
  const TallySplatFrame frame = work->frame;
  const TallyRect around = scatter->around;
  RowListing listing;
  if (!start_listing(&listing, scatter, index, worker))
    return;
  for (int x = around.x; x < around.x + around.width; x++)
    list_source(&listing, &stamping, tally_splat_emitter(&plan, &frame, x, around.y + index), x);
  sort_by_slice(&listing, &stamping);
}

static void expose_column(const TallyStamping *plan, const TallyColumnSums *column,
                          TallyExposure *restrict exposures) {
  for (int y = 0; y < TALLY_SCATTER_ROWS; y++)
    tally_splat_expose(plan, column->sums[y], &exposures[y]);
}

static void develop_block(const void *context, TallyRect cells, const TallyExposure *exposures) {
  const TallySplatWork *work = context;
  const TallySplat plan = work->plan->splat;
  const TallySplatFrame frame = work->frame;
  for (int left = 0; left < cells.width; left += TALLY_DEVELOPED_COLUMNS)
    for (int y = 0; y < cells.height; y++)
      for (int x = left; x < MIN(left + TALLY_DEVELOPED_COLUMNS, cells.width); x++)
        tally_splat_develop(&plan, &frame, cells.x + x, cells.y + y,
                            exposures[x * TALLY_SCATTER_ROWS + y].light);
}
