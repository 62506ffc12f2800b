/* The inner loops of the `warp` stage, compiled once for each instruction set. */
#include "common/engine/simd.h"

#include "common/warp/loops.h"

TALLY_INLINE void land(const TallyWarpWork *work, TallyRect band, gboolean adds, int x, int y) {
  const TallyWarp *plan = &work->plan;
  const TallyLanding *landing = &work->landing;
  const TallyMovedPixel moved = tally_move_pixel(plan, &work->frame, x, y);
  if ((moved.y >> TALLY_WARP_BITS) + 1 < band.y ||
      moved.y >> TALLY_WARP_BITS >= band.y + band.height)
    return;
  uint64_t values[TALLY_MAX_CHANNELS] = {0};
  if (adds) {
    const TallyLight light =
        tally_decode(&plan->coding, work->frame.image, tally_rect_index(work->frame.pixels, x, y));
    TALLY_UNROLL
    for (int channel = 0; channel < TALLY_MAX_CHANNELS; channel++)
      values[channel] = tally_warped_value(plan, light, channel);
  }
  TALLY_UNROLL
  for (int corner = 0; corner < 4; corner++) {
    const int weight = tally_corner_weight(moved, corner, band, &x, &y);
    if (weight == 0)
      continue;
    const size_t cell = tally_rect_index(landing->rect, x, y);
    if (!adds) {
      landing->nearest[cell] = MAX(landing->nearest[cell], moved.nearness);
      continue;
    }
    uint64_t *sums = tally_sums_for(plan, landing, moved, cell);
    TALLY_UNROLL
    for (int channel = 0; channel < TALLY_MAX_CHANNELS; channel++)
      if (channel < plan->channels)
        sums[channel * tally_rect_area(landing->rect)] += values[channel] * weight;
  }
}

TALLY_INLINE void land_all(const TallyWarpWork *work, TallyRect band, gboolean adds) {
  const TallyRect from = tally_sources_of(&work->plan, &work->frame, band);
  for (int y = from.y; y < from.y + from.height; y++)
    for (int x = from.x; x < from.x + from.width; x++)
      land(work, band, adds, x, y);
}

/* Each task owns a band of cells, and visits every source that can land there. */
static void land_band(void *context, int task, TallyWorker *worker G_GNUC_UNUSED) {
  const TallyWarpWork work = *(const TallyWarpWork *)context;
  const TallyRect all = work.landing.rect,
                  band = tally_block_of(all, all.width, work.band_rows, task);
  const size_t first = tally_rect_index(all, band.x, band.y), count = tally_rect_area(band);
  memset(work.landing.nearest + first, 0, sizeof(uint32_t) * count);
  for (int plane = 0; plane < TALLY_WARP_SURFACES * work.plan.channels; plane++)
    memset(work.landing.sums + plane * tally_rect_area(all) + first, 0, sizeof(uint64_t) * count);
  land_all(&work, band, FALSE);
  land_all(&work, band, TRUE);
}

static void mark_blocks(void *context, int row, TallyWorker *worker G_GNUC_UNUSED) {
  const TallyWarpWork work = *(const TallyWarpWork *)context;
  const int across = tally_landing_blocks(&work.plan, work.landing.rect).width;
  for (int column = 0; column < across; column++)
    tally_mark_occupied(&work.plan, &work.landing, row * across + column);
}

static void show_row(void *context, int row, TallyWorker *worker G_GNUC_UNUSED) {
  const TallyWarpWork work = *(const TallyWarpWork *)context;
  const TallyRect cells = work.frame.cells;
  for (int x = cells.x; x < cells.x + cells.width; x++)
    tally_show_warped(&work.plan, &work.frame, &work.landing, x, cells.y + row);
}

/* The row has a landing of its own, which stays in the cache. */
static void warp_row(void *context, int row, TallyWorker *worker) {
  TallyWarpWork work = *(const TallyWarpWork *)context;
  const TallyRect cells = tally_block_of(work.frame.cells, work.frame.cells.width, 1, row),
                  rect = tally_landing_rect(&work.plan, &work.frame, cells);
  void *memory = tally_worker_scratch(worker, tally_landing_size(&work.plan, rect));
  if (!memory)
    return;
  work.landing = tally_lay_out_landing(&work.plan, rect, &(TallyArena){memory, 0});
  work.band_rows = 1;
  land_band(&work, 0, worker);
  if (work.landing.occupied)
    mark_blocks(&work, 0, worker);
  show_row(&work, row, worker);
}

const TallyWarpLoops TALLY_THESE_LOOPS(tally_warp_baseline, tally_warp_avx2) = {
    .land_band = land_band,
    .mark_blocks = mark_blocks,
    .show_row = show_row,
    .warp_row = warp_row,
};
