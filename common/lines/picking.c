#include "common/lines/picking.h"

#include "common/lines/claims.h"

static int64_t total_of_one(int64_t part) {
  return part;
}

static int small_total_of_one(int part) {
  return part;
}

/* Sets a bit for each step that has ink, and says whether the line is new. */
static gboolean find_ink(const TallyHough *hough, TallyVoters voters, TallyVoters unclaimed,
                         const TallyCourse *course, uint32_t *inked) {
  int counts[TALLY_INK_COUNTS] = {0};
  for (int step = 0; step < course->walk.steps; step++) {
    if (!tally_step_is_inked(hough, voters, course, step))
      continue;
    inked[step >> 5] |= 1U << (step & 31);
    tally_count_ink(hough, course, step, tally_ink_at(hough, unclaimed, course, step).count > 0,
                    counts);
  }
  return tally_line_is_new(hough, counts);
}

static void claim(const TallyHough *hough, const TallyCourse *course, const uint32_t *inked,
                  uint32_t *unclaimed, const uint32_t *sites, TallyList *claimed) {
  const TallyVoters voters = {unclaimed, sites};
  claimed->count = 0;
  for (int step = 0; step < course->walk.steps; step++) {
    if (!(inked[step >> 5] >> (step & 31) & 1))
      continue;
    const uint32_t near = tally_ink_at(hough, voters, course, step).sides;
    for (uint32_t claims = tally_claims_at(hough, voters, course, step, near); claims;
         claims &= claims - 1) {
      const TallyPlace place = tally_claimed_place(hough, course, step, __builtin_ctz(claims));
      const TallyPoint point = tally_point(&hough->edges, sites, place.x, place.y);
      unclaimed[tally_word_at(&hough->edges, place.x, place.y)] &= ~(1U << (place.x & 31));
      tally_list_add(claimed, &point, 1);
    }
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
  g_autofree int *offsets = tally_allocate(tally_most_stretches(hough), sizeof *offsets, NULL);
  if (!unclaimed || !offsets)
    return FALSE;
  memcpy(unclaimed, voters.mask, mask_size);
  g_auto(TallyList) claimed = TALLY_LIST_OF(TallyPoint);
  qsort(peaks->items, peaks->count, sizeof(TallyPeak), compare_peaks);
  for (size_t i = 0; i < peaks->count && tally_wants_more_lines(hough->max_lines, result.counts);
       i++) {
    const TallyPeak *peak = (const TallyPeak *)peaks->items + i;
    if (!tally_peak_survives(hough, accumulator, unclaimed, peak))
      continue;
    const TallyLine line = tally_trace(
        hough, voters, (TallyLanes){0, 1, total_of_one, small_total_of_one}, *peak, offsets);
    const TallyCourse course = {&line, tally_walk_of(&hough->edges, &line), offsets};
    uint32_t *inked = result.inked + (size_t)result.counts->lines * result.inked_pitch;
    if (!find_ink(hough, voters, (TallyVoters){unclaimed, voters.sites}, &course, inked)) {
      memset(inked, 0, sizeof *inked * result.inked_pitch);
      result.counts->turned_down++;
      continue;
    }
    result.lines[result.counts->lines++] = line;
    claim(hough, &course, inked, unclaimed, voters.sites, &claimed);
    take_votes_back(hough, &claimed, accumulator);
  }
  return !claimed.failed;
}
