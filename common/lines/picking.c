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
                  const uint32_t *sites, GArray *claimed) {
  const TallyVoters voters = {unclaimed, sites};
  g_array_set_size(claimed, 0);
  for (int step = 0; step < walk->steps; step++)
    for (uint32_t claims = tally_claims_at(hough, voters, walk, step); claims;
         claims &= claims - 1) {
      const TallyBystander pixel =
          tally_bystander(hough, voters, walk, step, __builtin_ctz(claims) - TALLY_THICK_STROKE);
      const TallyPoint point = tally_point(&hough->edges, sites, pixel.x, pixel.y);
      unclaimed[tally_word_at(&hough->edges, pixel.x, pixel.y)] &= ~(1U << (pixel.x & 31));
      g_array_append_val(claimed, point);
    }
}

static void take_votes_back(const TallyHough *hough, const GArray *claimed, uint32_t *accumulator) {
  for (int angle = 0; angle < hough->angle_count; angle++)
    for (const TallyPoint *point = (TallyPoint *)claimed->data, *end = point + claimed->len;
         point < end; point++)
      if (tally_votes_at(hough, &hough->angles[angle], *point))
        accumulator[tally_cell_for(hough, angle, *point)]--;
}

static int compare_peaks(const void *a, const void *b) {
  return tally_peak_precedes(b, a) - tally_peak_precedes(a, b);
}

void tally_pick_lines(const TallyHoughPlan *plan, TallyVoters voters, uint32_t *accumulator,
                      GArray *peaks, void *memory) {
  const TallyHough *hough = &plan->hough;
  const size_t mask_size = sizeof(uint32_t) * tally_mask_words(&hough->edges);
  size_t size;
  const TallyHoughResult result = tally_hough_result(plan, memory, &size);
  memset(memory, 0, size);
  if (result.mask)
    memcpy(result.mask, voters.mask, mask_size);
  if (result.accumulator)
    memcpy(result.accumulator, accumulator,
           sizeof(uint32_t) * tally_cell_at(hough, hough->angle_count, 0));

  g_autofree uint32_t *unclaimed = g_memdup2(voters.mask, mask_size);
  g_autoptr(GArray) claimed = g_array_sized_new(FALSE, FALSE, sizeof(TallyPoint), 1);
  g_array_sort(peaks, compare_peaks);
  for (guint i = 0; i < peaks->len && (int)result.counts->lines < hough->max_lines; i++) {
    const TallyPeak *peak = &g_array_index(peaks, TallyPeak, i);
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
    claim(hough, &walk, unclaimed, voters.sites, claimed);
    take_votes_back(hough, claimed, accumulator);
  }
}
