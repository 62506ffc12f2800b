#include "common/lines/picking.h"

#include "common/lines/claims.h"

static int64_t total_of_one(int64_t part) {
  return part;
}

static int small_total_of_one(int part) {
  return part;
}

/* What a peak becomes, whatever lines are taken before it. */
typedef struct {
  const TallyPeak *peak;
  TallyLine line;
  int *offsets;
  uint32_t *inked; /* a bit for each step */
} Trace;

typedef struct {
  const TallyPicking *picking;
  const TallyHough *hough;
  TallyHoughResult result;
  uint32_t *unclaimed;
  Trace *traces; /* one for each thread */
  TallyList claimed;
} Picker;

static TallyCourse course_of(const TallyHough *hough, const Trace *trace) {
  return (TallyCourse){&trace->line, tally_walk_of(&hough->edges, &trace->line), trace->offsets};
}

static void trace_peak(void *context, int index, TallyWorker *worker G_GNUC_UNUSED) {
  const Picker *picker = context;
  const TallyHough *hough = picker->hough;
  const TallyVoters voters = picker->picking->voters;
  Trace *trace = &picker->traces[index];
  trace->line = tally_trace(hough, voters, (TallyLanes){0, 1, total_of_one, small_total_of_one},
                            *trace->peak, trace->offsets);
  const TallyCourse course = course_of(hough, trace);
  memset(trace->inked, 0, sizeof *trace->inked * picker->result.inked_pitch);
  for (int step = 0; step < course.walk.steps; step++)
    if (tally_step_is_inked(hough, voters, &course, step))
      trace->inked[step >> 5] |= 1U << (step & 31);
}

static gboolean is_new(const TallyHough *hough, TallyVoters unclaimed, const TallyCourse *course,
                       const uint32_t *inked) {
  int counts[TALLY_INK_COUNTS] = {0};
  for (int first = 0; first < course->walk.steps; first += 32)
    for (uint32_t bits = inked[first >> 5]; bits; bits &= bits - 1) {
      const int step = first + __builtin_ctz(bits);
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

static gboolean survives(const Picker *picker, const TallyPeak *peak) {
  return tally_peak_survives(picker->hough, picker->picking->accumulator, picker->unclaimed, peak);
}

static gboolean goes_on(const Picker *picker) {
  return tally_wants_more_lines(picker->hough->max_lines, picker->result.counts) &&
         !tally_team_has_stopped(picker->picking->team);
}

static void try_line(Picker *picker, const Trace *trace) {
  const TallyPicking *picking = picker->picking;
  const TallyHoughResult *result = &picker->result;
  const TallyCourse course = course_of(picker->hough, trace);
  const uint32_t *sites = picking->voters.sites;
  if (!is_new(picker->hough, (TallyVoters){picker->unclaimed, sites}, &course, trace->inked)) {
    result->counts->turned_down++;
    return;
  }
  const size_t line = result->counts->lines++;
  result->lines[line] = trace->line;
  memcpy(result->inked + line * result->inked_pitch, trace->inked,
         sizeof *trace->inked * result->inked_pitch);
  if (!goes_on(picker))
    return;
  claim(picker->hough, &course, trace->inked, picker->unclaimed, sites, &picker->claimed);
  if (tally_team_needs(picking->team, !picker->claimed.failed) && picker->claimed.count > 0)
    picking->take_back(picking, &picker->claimed);
}

/* Each thread traces one of the next peaks, in vain if an earlier one then takes its votes. */
static void take_lines(Picker *picker) {
  TallyTeam *team = picker->picking->team;
  const TallyPeak *peak = picker->picking->peaks->items,
                  *end = peak + picker->picking->peaks->count;
  while (peak < end && goes_on(picker)) {
    int count = 0;
    for (; peak < end && count < team->threads; peak++)
      if (survives(picker, peak))
        picker->traces[count++].peak = peak;
    tally_parallel_for(team, count, trace_peak, picker);
    for (int i = 0; i < count && goes_on(picker); i++)
      if (survives(picker, picker->traces[i].peak))
        try_line(picker, &picker->traces[i]);
  }
}

static int compare_peaks(const void *a, const void *b) {
  return tally_peak_precedes(b, a) - tally_peak_precedes(a, b);
}

void tally_pick_lines(const TallyPicking *picking, void *memory) {
  const TallyHough *hough = &picking->run->hough;
  const size_t mask_size = sizeof(uint32_t) * tally_mask_words(&hough->edges);
  size_t size;
  const TallyHoughResult result = tally_hough_result(picking->run, memory, &size);
  memset(memory, 0, size);
  if (result.mask)
    memcpy(result.mask, picking->voters.mask, mask_size);
  if (result.accumulator)
    memcpy(result.accumulator, picking->accumulator,
           sizeof(uint32_t) * tally_accumulator_cells(hough));
  if (picking->peaks->count == 0)
    return;

  const size_t threads = picking->team->threads, stretches = tally_most_stretches(hough);
  g_autofree uint32_t *unclaimed = tally_allocate(mask_size, 1, NULL);
  g_autofree int *offsets = tally_allocate(threads * stretches, sizeof *offsets, NULL);
  g_autofree uint32_t *inked = tally_allocate(threads * result.inked_pitch, sizeof *inked, NULL);
  if (!unclaimed || !offsets || !inked) {
    tally_team_needs(picking->team, FALSE);
    return;
  }
  memcpy(unclaimed, picking->voters.mask, mask_size);
  g_autofree Trace *traces = g_new(Trace, threads);
  for (size_t i = 0; i < threads; i++)
    traces[i] =
        (Trace){.offsets = offsets + i * stretches, .inked = inked + i * result.inked_pitch};
  qsort(picking->peaks->items, picking->peaks->count, sizeof(TallyPeak), compare_peaks);
  Picker picker = {picking, hough, result, unclaimed, traces, TALLY_LIST_OF(TallyPoint)};
  take_lines(&picker);
  tally_list_clear(&picker.claimed);
}
