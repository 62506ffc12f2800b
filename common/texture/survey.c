/* A radix select: each pass over the image fixes the next digit of every wanted key. */
#include "common/texture/survey.h"

#include "common/texture/quantizer.h"

enum {
  COUNTER_BITS = 16, /* a worker's counters, over all prefixes, stay in its cache */
  TASK_PIXELS = 1 << 16,
  /* A float's key ends in 29 bits that are all zeros, or all ones if it is negative. */
  FLOAT_SPARE_BITS = 29,
};

typedef struct {
  uint64_t *counters;
  uint64_t lowest, highest;
} Share;

typedef struct {
  const TallyChannel *channel;
  int shift, digit_bits; /* the digit being counted */
  int prefix_count;
  uint64_t prefixes[TALLY_MAX_RANKS]; /* the distinct digits above it, ascending */
  Share *shares;                      /* one per worker */
} Pass;

typedef struct {
  const Pass *pass;
  TallyPixels pixels;
} TileWork;

TALLY_INLINE int find_prefix(const Pass *pass, uint64_t prefix) {
  int first = 0;
  for (int count = pass->prefix_count; count > 1; count -= count / 2)
    first += pass->prefixes[first + count / 2] <= prefix ? count / 2 : 0;
  return pass->prefixes[first] == prefix ? first : -1;
}

TALLY_INLINE void count_digits(const TileWork *work, TallySampleType type, size_t first, size_t end,
                               Share *share) {
  const Pass *pass = work->pass;
  const TallyChannel channel = *pass->channel;
  const uint64_t digit_mask = (UINT64_C(1) << pass->digit_bits) - 1;
  uint64_t lowest = share->lowest, highest = share->highest;
  for (size_t i = first; i < end; i++) {
    uint64_t key;
    if (!tally_pixel_key(&channel, type, &work->pixels, i, &key))
      continue;
    lowest = MIN(lowest, key);
    highest = MAX(highest, key);
    const uint64_t digits = key >> pass->shift;
    const int prefix = find_prefix(pass, digits >> pass->digit_bits);
    if (prefix >= 0)
      share->counters[(size_t)prefix << pass->digit_bits | (digits & digit_mask)]++;
  }
  share->lowest = lowest;
  share->highest = highest;
}

static void count_task(void *context, int task, TallyWorker *worker) {
  const TileWork *work = context;
  Share *share = &work->pass->shares[worker->index];
  const TallySampleType type = work->pass->channel->type;
  const size_t first = (size_t)task * TASK_PIXELS;
  const size_t end = MIN(first + TASK_PIXELS, tally_rect_area(work->pixels.rect));
  if (!share->counters)
    share->counters = g_new0(uint64_t, 1 << COUNTER_BITS);
  if (type == TALLY_U16)
    count_digits(work, TALLY_U16, first, end, share);
  else if (type == TALLY_F32)
    count_digits(work, TALLY_F32, first, end, share);
  else
    count_digits(work, type, first, end, share);
}

static void count_tile(const void *plan, const TallyTile *tile, TallyTeam *team) {
  TileWork work = {plan, tally_tile_pixels(tile)};
  const size_t tasks = tally_round_up(tally_rect_area(tile->pixels), TASK_PIXELS) / TASK_PIXELS;
  tally_parallel_for(team, (int)tasks, count_task, &work);
}

/* Runs one pass and adds up the workers' shares. The caller frees the total's counters. */
static gboolean run_pass(TallyJob *job, const TallySurvey *survey, Pass *pass, Share *total,
                         GError **error) {
  const int threads = tally_job_threads(job);
  g_autofree Share *shares = g_new(Share, threads);
  for (int i = 0; i < threads; i++)
    shares[i] = (Share){NULL, UINT64_MAX, 0};
  pass->shares = shares;
  const TallyStage stage = {
      .name = "survey",
      .plan = pass,
      .inputs = {job->source, survey->mask},
      .area = tally_image_bounds(&job->source->info),
      .step = 1,
      .worker_scratch = sizeof(uint64_t) << COUNTER_BITS,
      .tuned = count_tile,
  };
  const gboolean ok = tally_job_run_stage(job, &stage, error);
  pass->shares = NULL;
  *total = (Share){g_new0(uint64_t, 1 << COUNTER_BITS), UINT64_MAX, 0};
  for (int i = 0; i < threads; i++) {
    for (int counter = 0; shares[i].counters && counter < 1 << COUNTER_BITS; counter++)
      total->counters[counter] += shares[i].counters[counter];
    total->lowest = MIN(total->lowest, shares[i].lowest);
    total->highest = MAX(total->highest, shares[i].highest);
    g_free(shares[i].counters);
  }
  return ok;
}

static void plan_next_pass(Pass *pass, const TallySurvey *survey, int spare_bits) {
  pass->prefix_count = 0;
  for (int i = 0; i < survey->wanted; i++)
    if (i == 0 || survey->keys[i] != survey->keys[i - 1])
      pass->prefixes[pass->prefix_count++] = survey->keys[i];
  const int prefix_bits = pass->prefix_count > 1 ? (int)g_bit_storage(pass->prefix_count - 1) : 0;
  pass->digit_bits = MIN(COUNTER_BITS - prefix_bits, pass->shift - spare_bits);
  pass->shift -= pass->digit_bits;
}

static void append_digit(const Pass *pass, const uint64_t *counters, uint64_t *key,
                         uint64_t *rank) {
  const uint64_t *counts = counters + ((size_t)find_prefix(pass, *key) << pass->digit_bits);
  const uint64_t last = (UINT64_C(1) << pass->digit_bits) - 1;
  uint64_t digit = 0;
  while (digit < last && *rank >= counts[digit])
    *rank -= counts[digit++];
  *key = *key << pass->digit_bits | digit;
}

/* After the first pass: finds the ranks, and is TRUE if the extremes are all that is wanted. */
static gboolean take_extremes(TallySurvey *survey, const Share *total, uint64_t *ranks) {
  for (int counter = 0; counter < 1 << COUNTER_BITS; counter++)
    survey->count += total->counters[counter];
  if (survey->count == 0)
    return TRUE;
  gboolean extremes = TRUE;
  for (int i = 0; i < survey->wanted; i++) {
    ranks[i] = survey->rank(survey->context, i, survey->count);
    extremes &= ranks[i] == 0 || ranks[i] == survey->count - 1;
  }
  for (int i = 0; extremes && i < survey->wanted; i++)
    survey->keys[i] = ranks[i] == 0 ? total->lowest : total->highest;
  return extremes;
}

gboolean tally_survey_run(TallyJob *job, TallySurvey *survey, GError **error) {
  const TallyChannel *channel = survey->channel;
  const int key_bits =
      tally_type_is_float(channel->type) ? 64 : 8 * (int)tally_type_size(channel->type);
  const int spare_bits =
      channel->type == TALLY_F32 && !tally_channel_is_luma(channel) ? FLOAT_SPARE_BITS : 0;
  Pass pass = {.channel = channel, .shift = key_bits};
  uint64_t ranks[TALLY_MAX_RANKS] = {0};
  survey->count = 0;
  memset(survey->keys, 0, sizeof survey->keys);

  while (pass.shift > spare_bits) {
    plan_next_pass(&pass, survey, spare_bits);
    Share total;
    const gboolean ok = run_pass(job, survey, &pass, &total, error);
    const gboolean over = !ok || (survey->count == 0 && take_extremes(survey, &total, ranks));
    for (int i = 0; !over && i < survey->wanted; i++)
      append_digit(&pass, total.counters, &survey->keys[i], &ranks[i]);
    g_free(total.counters);
    if (over)
      return ok;
  }
  for (int i = 0; spare_bits > 0 && i < survey->wanted; i++) {
    const uint64_t key = survey->keys[i] << spare_bits;
    survey->keys[i] = key >> 63 ? key : key | ((UINT64_C(1) << spare_bits) - 1);
  }
  return TRUE;
}
