/* The splat's steps around stamping on the CPU, compiled by simd.c for each instruction set. */
#pragma once

#include "common/splat/rows-simd.h"
#include "common/stamps/sources-simd.h"

enum { SKIPPED_PIXELS = 32 }; /* at once, where they are dark */

static void list_sources(void *context, int index, TallyWorker *worker) {
  const TallyScatterWork *scatter = context;
  const TallySplatWork *work = scatter->context;
  const TallySplat plan = work->plan->splat;
  const TallyStamping stamping = *scatter->plan;
  const TallySplatFrame frame = work->frame;
  const TallyRect row = {scatter->around.x, scatter->around.y + index, scatter->around.width, 1};
  const size_t bands = tally_coding_bands(&plan.coding);
  RowListing listing;
  if (!start_listing(&listing, scatter, index, worker))
    return;
  float channels[4 * TALLY_ROW_PIECE];
  for (int piece = 0; piece < row.width; piece += TALLY_ROW_PIECE) {
    const int left = row.x + piece, width = MIN(TALLY_ROW_PIECE, row.width - piece);
    emit_row(&plan, &frame, (TallyRect){left, row.y, width, 1}, channels);
    for (int first = 0; first < width; first += SKIPPED_PIXELS) {
      const int end = MIN(first + SKIPPED_PIXELS, width);
      if (!has_light(channels + first * bands, (end - first) * bands))
        continue;
      for (int i = first; i < end; i++)
        list_source(&listing, &stamping,
                    tally_emitter_of(&plan, &frame, tally_get_light(&plan.coding, channels, i),
                                     left + i, row.y),
                    left + i);
    }
  }
  sort_by_slice(&listing, &stamping);
}

/* A splat's exposures hold channels, in the order of the sums. */
static void expose_column(const TallyStamping *plan, const TallyColumnSums *column,
                          TallyExposure *restrict exposures) {
  const float unit = plan->unit;
  for (int y = 0; y < TALLY_SCATTER_ROWS; y++)
    *(Floats *)exposures[y].light.part = quad_to_floats((const Quad *)column->sums[y]) * unit;
}

static void develop_block(const void *context, TallyRect cells, const TallyExposure *exposures) {
  enum { COLUMNS = 64 }; /* whose exposures stay in the cache */
  const TallySplatWork *work = context;
  const size_t bands = tally_coding_bands(&work->plan->splat.coding);
  float channels[4 * COLUMNS];
  for (int left = 0; left < cells.width; left += COLUMNS)
    for (int y = 0; y < cells.height; y++) {
      const TallyRect row = {cells.x + left, cells.y + y, MIN(COLUMNS, cells.width - left), 1};
      for (int x = 0; x < row.width; x++)
        memcpy(channels + x * bands, &exposures[(left + x) * TALLY_SCATTER_ROWS + y].light,
               sizeof(TallyLight));
      develop_row(&work->plan->splat, &work->frame, row, channels);
    }
}
