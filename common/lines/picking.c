#include "common/lines/picking.h"

static void refine(const TallyHough *hough, TallyVoters unclaimed, TallyLine *line) {
  for (int fit = 0; fit < TALLY_FITS; fit++) {
    const TallyWalk walk = tally_walk_of(&hough->edges, line);
    int64_t sums[TALLY_FIT_SUMS] = {0};
    for (int step = 0; step < walk.steps; step++)
      tally_add_fit_step(hough, unclaimed, &walk, step, sums);
    tally_refit(&hough->edges, sums, line);
  }
}

static void claim(const TallyHough *hough, const TallyWalk *walk, uint32_t *unclaimed,
                  const uint32_t *sites, TallyList *claimed) {
  const TallyVoters voters = {unclaimed, sites};
  claimed->count = 0;
  for (int step = 0; step < walk->steps; step++)
    for (uint32_t claims = tally_claims_at(hough, voters, walk, step); claims;
         claims &= claims - 1) {
      const TallyNearbyPixel pixel =
          tally_pixel_beside(hough, voters, walk, step, __builtin_ctz(claims) - TALLY_THICK_STROKE);
      const TallyPoint point = tally_point(&hough->edges, sites, pixel.x, pixel.y);
      unclaimed[tally_word_at(&hough->edges, pixel.x, pixel.y)] &= ~(1U << (pixel.x & 31));
      tally_list_add(claimed, &point, 1);
    }
}

static void take_votes_back(const TallyHough *hough, const TallyList *claimed,
                            uint32_t *accumulator) {
  if (claimed->count == 0)
    return;
  for (int angle = 0; angle < hough->angle_count; angle++)
    for (const TallyPoint *point = claimed->items, *end = point + claimed->count; point < end;
         point++)
      if (tally_votes_at(hough, &hough->angles[angle], *point))
        accumulator[tally_cell_for(hough, angle, *point)]--;
}

static int compare_peaks(const void *a, const void *b) {
  return tally_peak_precedes(b, a) - tally_peak_precedes(a, b);
}

gboolean tally_pick_lines(const TallyHoughRun *run, TallyVoters voters, uint32_t *accumulator,
                          TallyList *peaks, void *memory) {
  const TallyHough *hough = &run->hough;
  const size_t mask_size = sizeof(uint32_t) * tally_mask_words(&hough->edges);
  size_t size;
  const TallyHoughResult result = tally_hough_result(run, memory, &size);
  memset(memory, 0, size);
  if (result.mask)
    memcpy(result.mask, voters.mask, mask_size);
  if (result.accumulator)
    memcpy(result.accumulator, accumulator, sizeof(uint32_t) * tally_accumulator_cells(hough));
  if (peaks->count == 0)
    return TRUE;

  g_autofree uint32_t *unclaimed = tally_allocate(mask_size, 1, NULL);
  if (!unclaimed)
    return FALSE;
  memcpy(unclaimed, voters.mask, mask_size);
  g_auto(TallyList) claimed = TALLY_LIST_OF(TallyPoint);
  qsort(peaks->items, peaks->count, sizeof(TallyPeak), compare_peaks);
  for (size_t i = 0; i < peaks->count && (int)result.counts->lines < hough->max_lines; i++) {
    const TallyPeak *peak = (const TallyPeak *)peaks->items + i;
    if (!tally_peak_survives(hough, accumulator, peak))
      continue;
    uint32_t *inked = result.inked + (size_t)result.counts->lines * result.inked_pitch;
    TallyLine *line = &result.lines[result.counts->lines++];
    *line = tally_line_of(hough, *peak);
    if (hough->refine)
      refine(hough, (TallyVoters){unclaimed, voters.sites}, line);
    const TallyWalk walk = tally_walk_of(&hough->edges, line);
    for (int step = 0; step < walk.steps; step++)
      inked[step >> 5] |= (uint32_t)tally_step_is_inked(hough, voters, &walk, step) << (step & 31);
    claim(hough, &walk, unclaimed, voters.sites, &claimed);
    take_votes_back(hough, &claimed, accumulator);
  }
  return !claimed.failed;
}
