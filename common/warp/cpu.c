#include "common/warp/cpu.h"

#include "common/warp/frame.h"

enum { LEAST_BAND_ROWS = 8 };

typedef struct {
  const TallyWarp *plan;
  TallyWarpFrame frame;
  TallyLanding landing;
  int band_rows;
} Work;

TALLY_INLINE void land(const Work *work, TallyRect band, gboolean adds, int x, int y) {
  const TallyWarp *plan = work->plan;
  const TallyLanding *landing = &work->landing;
  const TallyMovedPixel moved = tally_move_pixel(plan, &work->frame, x, y);
  if ((moved.y >> TALLY_WARP_BITS) + 1 < band.y ||
      moved.y >> TALLY_WARP_BITS >= band.y + band.height)
    return;
  const TallyLight light = adds ? tally_decode(&plan->coding, work->frame.image,
                                               tally_rect_index(work->frame.pixels, x, y))
                                : (TallyLight){0};
  for (int corner = 0; corner < 4; corner++) {
    const int weight = tally_corner_weight(moved, corner, band, &x, &y);
    if (weight == 0)
      continue;
    const size_t cell = tally_rect_index(landing->rect, x, y);
    landing->nearest[cell] = MAX(landing->nearest[cell], moved.nearness);
    for (int channel = 0; adds && channel < plan->channels; channel++)
      tally_sums_for(plan, landing, moved, cell)[channel * tally_rect_area(landing->rect)] +=
          tally_warped_value(plan, light, channel) * weight;
  }
}

/* Each task owns a band of cells, and visits every source that can land there. */
static void land_band(void *context, int task, TallyWorker *worker G_GNUC_UNUSED) {
  const Work *work = context;
  const TallyRect all = work->landing.rect,
                  band =
                      tally_rect_intersect(all, (TallyRect){all.x, all.y + task * work->band_rows,
                                                            all.width, work->band_rows});
  const TallyRect rows = {work->frame.pixels.x, band.y, work->frame.pixels.width, band.height},
                  from = tally_rect_intersect(tally_rect_grown(band, work->plan->travel),
                                              work->plan->sideways ? rows : work->frame.pixels);
  const size_t first = tally_rect_index(all, band.x, band.y), count = tally_rect_area(band);
  memset(work->landing.nearest + first, 0, sizeof(uint32_t) * count);
  for (int plane = 0; plane < TALLY_WARP_SURFACES * work->plan->channels; plane++)
    memset(work->landing.sums + plane * tally_rect_area(all) + first, 0, sizeof(uint64_t) * count);
  for (int adds = 0; adds < 2; adds++)
    for (int y = from.y; y < from.y + from.height; y++)
      for (int x = from.x; x < from.x + from.width; x++)
        land(work, band, adds, x, y);
}

static void show_row(void *context, int row, TallyWorker *worker G_GNUC_UNUSED) {
  const Work *work = context;
  const TallyRect cells = work->frame.cells;
  for (int x = cells.x; x < cells.x + cells.width; x++)
    tally_show_warped(work->plan, &work->frame, &work->landing, x, cells.y + row);
}

void tally_warp_tuned(const void *plan, const TallyTile *tile, TallyTeam *team) {
  Work work = {plan, tally_warp_frame(tile), {{0}, NULL, NULL}, 0};
  const TallyRect rect = tally_landing_rect(plan, &work.frame);
  const size_t sums = tally_rect_area(rect) * TALLY_WARP_SURFACES * work.plan->channels;
  uint64_t *memory =
      tally_team_scratch(team, sizeof(uint64_t) * sums + sizeof(uint32_t) * tally_rect_area(rect));
  if (!memory)
    return;
  work.landing = (TallyLanding){rect, (uint32_t *)(memory + sums), memory};
  work.band_rows = work.plan->sideways
                       ? 1
                       : tally_max(LEAST_BAND_ROWS, tally_divide_up(rect.height, team->threads));
  if (tally_parallel_for(team, tally_divide_up(rect.height, work.band_rows), land_band, &work))
    tally_parallel_for(team, tile->cells.height, show_row, &work);
}
