#include "common/lines/reference.h"

#include "common/edges/reference.h"
#include "common/lines/picking.h"
#include "common/lines/runs.h"

static void vote(const TallyHough *hough, TallyPoint point, int votes, uint32_t *accumulator) {
  for (int angle = 0; angle < hough->angle_count; angle++)
    if (tally_votes_at(hough, &hough->angles[angle], point))
      accumulator[tally_cell_for(hough, angle, point)] += votes;
}

static void take_back(const TallyPicking *picking, const TallyList *points) {
  for (size_t i = 0; i < points->count; i++)
    vote(&picking->run->hough, ((const TallyPoint *)points->items)[i], -1, picking->accumulator);
}

void tally_hough_reference(const void *plan, const TallyTile *tile) {
  const TallyHough *hough = &((const TallyHoughRun *)plan)->hough;
  g_auto(TallyEdges) edges = tally_reference_edges(&hough->edges, tile->inputs[0], tile->inputs[1]);
  g_autofree uint32_t *accumulator = g_new0(uint32_t, tally_accumulator_cells(hough));
  for (int y = 0; y < hough->edges.height; y++)
    for (int x = 0; x < hough->edges.width; x++)
      if (tally_mask_has(&hough->edges, edges.mask, x, y))
        vote(hough, tally_point(&hough->edges, edges.sites, x, y), 1, accumulator);

  g_auto(TallyList) peaks = TALLY_LIST_OF(TallyPeak);
  for (int angle = 0; angle < hough->angle_count; angle++)
    for (int row = 0; row < hough->rows; row++) {
      TallyPeak peak;
      if (accumulator[tally_cell_at(hough, angle, row)] > 0 &&
          tally_find_peak(hough, accumulator, angle, row, &peak))
        tally_list_add(&peaks, &peak, 1);
    }
  const TallyVoters voters = {edges.mask, edges.sites};
  for (int y = 0; edges.sites && hough->least_run > 0 && y < hough->edges.height; y++)
    for (int x = 0; x < hough->edges.width; x++) {
      TallyPeak peak;
      if (tally_mask_has(&hough->edges, edges.mask, x, y) &&
          tally_find_run(hough, voters, (TallyPlace){x, y}, &peak))
        tally_list_add(&peaks, &peak, 1);
    }
  g_auto(TallyTeam) alone;
  tally_team_init(&alone, 1, NULL);
  tally_pick_lines(&(TallyPicking){plan, voters, accumulator, &peaks, &alone, take_back},
                   tile->result);
  if (peaks.failed || tally_team_has_stopped(&alone))
    g_error("The reference is out of memory");
}
