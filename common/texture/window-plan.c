#include "common/texture/window-plan.h"

#include "common/base/memory.h"

#define KEEP(sum) (1U << (sum))

static unsigned sums_for(TallyFeature feature) {
  const unsigned spread = KEEP(TALLY_SUM_U1) | KEEP(TALLY_SUM_U2);
  switch (feature) {
  case TALLY_MAXIMUM:
    return KEEP(TALLY_SUM_PEAKS);
  case TALLY_MEAN:
  case TALLY_SUM_AVERAGE:
    return KEEP(TALLY_SUM_U1);
  case TALLY_SUM_VARIANCE:
  case TALLY_CLUSTER_TENDENCY:
    return spread;
  case TALLY_VARIANCE:
  case TALLY_CORRELATION:
  case TALLY_AUTOCORRELATION:
    return spread | KEEP(TALLY_SUM_D2);
  case TALLY_CLUSTER_SHADE:
    return spread | KEEP(TALLY_SUM_U3);
  case TALLY_CLUSTER_PROMINENCE:
    return spread | KEEP(TALLY_SUM_U3) | KEEP(TALLY_SUM_U4);
  case TALLY_DISSIMILARITY:
  case TALLY_DIFFERENCE_AVERAGE:
    return KEEP(TALLY_SUM_D1);
  case TALLY_CONTRAST:
    return KEEP(TALLY_SUM_D2);
  case TALLY_DIFFERENCE_VARIANCE:
    return KEEP(TALLY_SUM_D1) | KEEP(TALLY_SUM_D2);
  case TALLY_ENTROPY:
    return KEEP(TALLY_SUM_CELL_LOGS);
  case TALLY_SUM_ENTROPY:
    return KEEP(TALLY_SUM_S_LOGS);
  case TALLY_DIFFERENCE_ENTROPY:
    return KEEP(TALLY_SUM_D_LOGS);
  case TALLY_ASM:
  case TALLY_ENERGY:
    return KEEP(TALLY_SUM_CELL_SQUARES);
  case TALLY_IMC1:
  case TALLY_IMC2:
    return KEEP(TALLY_SUM_CELL_LOGS) | KEEP(TALLY_SUM_LEVEL_LOGS);
  default:
    return KEEP(TALLY_SUM_CLOSENESS + feature - TALLY_INVERSE_DIFFERENCE);
  }
}

static uint64_t to_fixed(double value) {
  return (uint64_t)llround(value * (1 << TALLY_FRACTION_BITS));
}

static uint64_t count_log(uint64_t count) {
  return count ? to_fixed((double)count * tally_log2((double)count)) : 0;
}

/* What a pair of levels adds to a plain sum. */
static uint64_t pair_term(int sum, int levels, int a, int b) {
  const int64_t top = levels - 1, u = a + b - top, d = ABS(a - b);
  const int64_t powers[] = {1, u + top, u * u, u * u * u + top * top * top, u * u * u * u,
                            d, d * d};
  if (sum < TALLY_SUM_CLOSENESS)
    return (uint64_t)powers[sum];
  return to_fixed(tally_closeness(
      (TallyFeature)(TALLY_INVERSE_DIFFERENCE + sum - TALLY_SUM_CLOSENESS), (double)d, levels));
}

/* What a bin that holds `count` pairs adds to a histogram's sum. A pair off the diagonal is 1 in
 * two entries of the symmetric matrix, and a pair on it is 2 in one. */
static uint64_t bin_term(int sum, uint64_t count, gboolean diagonal) {
  if (sum == TALLY_SUM_CELL_SQUARES)
    return count * count << diagonal;
  return count_log(count) + (diagonal ? count << TALLY_FRACTION_BITS : 0);
}

static uint64_t highest_value(const TallyWindowPlan *plan, int sum) {
  const int top = plan->layout.levels - 1;
  const uint64_t pairs = plan->most_pairs;
  if (sum == TALLY_SUM_PEAKS)
    return pairs << TALLY_PEAK_BITS | pairs;
  if (sum >= TALLY_SUM_CELL_LOGS)
    return bin_term(sum, sum == TALLY_SUM_LEVEL_LOGS ? 2 * pairs : pairs, TRUE);
  if (sum >= TALLY_SUM_CLOSENESS)
    return pairs << TALLY_FRACTION_BITS;
  return pairs * MAX(pair_term(sum, top + 1, top, top), pair_term(sum, top + 1, 0, top));
}

/* Puts each kept sum from `first` to before `end` into the first new word that has room. */
static void pack_sums(TallyWindowPlan *plan, unsigned kept, int first, int end) {
  TallyWindowLayout *layout = &plan->layout;
  const int first_word = layout->words;
  int used[TALLY_SUMS] = {0};
  for (int sum = first; sum < end; sum++) {
    if (!(kept & KEEP(sum)))
      continue;
    const int bits = (int)g_bit_storage(highest_value(plan, sum));
    int word = first_word;
    while (used[word] + bits > 64)
      word++;
    layout->fields[sum] = (TallySumField){UINT64_MAX >> (64 - bits), word, used[word]};
    used[word] += bits;
    layout->words = MAX(layout->words, word + 1);
  }
}

static gboolean build_terms(TallyWindowPlan *plan, GError **error) {
  const int levels = plan->layout.levels;
  const size_t entries = tally_cell_count(levels) + 1;
  plan->terms = tally_allocate_zeros(entries * plan->plain_words, sizeof(uint64_t), error);
  for (int sum = 0; plan->terms && sum < TALLY_SUM_CELL_LOGS; sum++) {
    const TallySumField *field = &plan->layout.fields[sum];
    for (int a = 0; field->mask && a < levels; a++)
      for (int b = a; b < levels; b++)
        plan->terms[field->word * entries + tally_cell_of(levels, a, b)] +=
            pair_term(sum, levels, a, b) << field->shift;
  }
  return plan->terms != NULL;
}

static gboolean pair_terms(TallyWindowPlan *plan, GError **error) {
  const size_t entries = tally_cell_count(plan->layout.levels) + 1;
  plan->paired_terms = tally_allocate(2 * entries, sizeof(uint64_t), error);
  for (size_t i = 0; plan->paired_terms && i < 2 * entries; i++)
    plan->paired_terms[i] = plan->terms[i % 2 * entries + i / 2];
  return plan->paired_terms != NULL;
}

static TallyHistogramPass new_pass(const TallyWindowPlan *plan, int sum) {
  const int levels = plan->layout.levels;
  TallyHistogramPass pass = {TALLY_BIN_CELL, tally_cell_count(levels), levels, 1, 0, 0, NULL};
  if (sum == TALLY_SUM_S_LOGS)
    pass = (TallyHistogramPass){TALLY_BIN_S, 2 * levels - 1, 0, 1, 0, 0, NULL};
  else if (sum == TALLY_SUM_D_LOGS)
    pass = (TallyHistogramPass){TALLY_BIN_D, levels, 0, 1, 0, 0, NULL};
  else if (sum == TALLY_SUM_LEVEL_LOGS)
    pass = (TallyHistogramPass){TALLY_BIN_LEVEL, levels, 0, 2, 0, 0, NULL};
  pass.counter_limit = TALLY_COUNTER_STEP * (plan->most_pairs * pass.taps + 2);
  pass.word = plan->layout.fields[sum].word;
  if (sum != TALLY_SUM_PEAKS)
    pass.increments = tally_allocate_zeros(2 * (size_t)pass.counter_limit, sizeof(uint64_t), NULL);
  return pass;
}

static void add_increments(const TallyHistogramPass *pass, int sum, int shift) {
  uint64_t *increments = (uint64_t *)pass->increments;
  for (int diagonal = 0; diagonal <= (pass->diagonal_bins > 0); diagonal++) {
    uint64_t before = 0, count = 1;
    for (int counter = TALLY_EMPTY_COUNTER + TALLY_COUNTER_STEP + diagonal;
         counter < pass->counter_limit; counter += TALLY_COUNTER_STEP) {
      const uint64_t after = bin_term(sum, count++, diagonal);
      increments[counter] += (after - before) << shift;
      before = after;
    }
  }
}

static gboolean build_passes(TallyWindowPlan *plan, GError **error) {
  for (int sum = TALLY_SUM_CELL_LOGS; sum < TALLY_SUMS; sum++) {
    const TallySumField *field = &plan->layout.fields[sum];
    if (!field->mask)
      continue;
    if (field->shift == 0)
      plan->passes[plan->pass_count++] = new_pass(plan, sum);
    const TallyHistogramPass *pass = &plan->passes[plan->pass_count - 1];
    plan->most_taps = MAX(plan->most_taps, pass->taps);
    if (sum == TALLY_SUM_PEAKS)
      continue;
    if (!pass->increments)
      return tally_out_of_memory(error);
    add_increments(pass, sum, field->shift);
  }
  return TRUE;
}

static gboolean build_count_logs(TallyWindowPlan *plan, GError **error) {
  plan->count_log_entries = 2 * plan->most_pairs + 1;
  double *logs = tally_allocate(plan->count_log_entries, sizeof *logs, error);
  for (int count = 0; logs && count < plan->count_log_entries; count++)
    logs[count] = (double)count_log(count);
  plan->layout.count_logs = logs;
  return logs != NULL;
}

static TallyPairSpan span_of(TallyOffset offset, int window) {
  if (ABS(offset.dx) >= window || ABS(offset.dy) >= window)
    return (TallyPairSpan){0};
  return (TallyPairSpan){(int16_t)MAX(-offset.dx, 0),        (int16_t)MAX(-offset.dy, 0),
                         (int16_t)MAX(offset.dx, 0),         (int16_t)MAX(offset.dy, 0),
                         (int16_t)(window - ABS(offset.dx)), (int16_t)(window - ABS(offset.dy))};
}

int tally_window_shape_init(TallyWindowShape *shape, const TallyOptions *options) {
  TallyDirections directions;
  tally_read_directions(options, &directions);
  const gboolean merged = tally_options_int(options, &tally_param_combine) == TALLY_COMBINE_MERGE;
  *shape = (TallyWindowShape){
      .window = tally_options_int(options, &tally_param_window),
      .step = tally_options_int(options, &tally_param_step),
      .groups = merged ? 1 : directions.count,
      .group_size = merged ? directions.count : 1,
  };
  int most_pairs = 0;
  for (int i = 0; i < directions.count; i++) {
    shape->spans[i] = span_of(directions.offsets[i], shape->window);
    const int pairs = shape->spans[i].width * shape->spans[i].height;
    most_pairs = merged ? most_pairs + pairs : MAX(most_pairs, pairs);
  }
  return most_pairs;
}

gboolean tally_window_plan_init(TallyWindowPlan *plan, const TallyTextureSetup *setup,
                                const TallyOptions *options, GError **error) {
  *plan = (TallyWindowPlan){0};
  const int most_pairs = tally_window_shape_init(&plan->shape, options);
  plan->most_pairs = MAX(most_pairs, 1);
  plan->layout = (TallyWindowLayout){.levels = setup->levels,
                                     .first_level = setup->first_level,
                                     .combine = setup->combine,
                                     .groups = plan->shape.groups,
                                     .feature_count = setup->feature_count};
  unsigned kept = KEEP(TALLY_SUM_PAIRS);
  plan->layout.usual =
      setup->combine == TALLY_COMBINE_MEAN || setup->combine == TALLY_COMBINE_MERGE;
  memset(plan->layout.bands, -1, sizeof plan->layout.bands);
  for (int i = 0; i < setup->feature_count; i++) {
    plan->layout.usual &= TALLY_USUAL_FEATURES >> setup->features[i] & 1;
    plan->layout.bands[setup->features[i]] = (int8_t)i;
    plan->layout.features[i] = (uint8_t)setup->features[i];
    kept |= sums_for(setup->features[i]);
  }

  pack_sums(plan, kept, TALLY_SUM_PAIRS, TALLY_SUM_CELL_LOGS);
  plan->plain_words = plan->layout.words;
  /* Only sums over the same histogram can share a word. */
  pack_sums(plan, kept, TALLY_SUM_CELL_LOGS, TALLY_SUM_S_LOGS);
  for (int sum = TALLY_SUM_S_LOGS; sum < TALLY_SUMS; sum++)
    pack_sums(plan, kept, sum, sum + 1);

  const gboolean slides_pairs =
      plan->plain_words == 2 && plan->shape.step == 1 && plan->shape.group_size == 1;
  const gboolean has_entropy =
      (kept & (KEEP(TALLY_SUM_CELL_LOGS) | KEEP(TALLY_SUM_S_LOGS) | KEEP(TALLY_SUM_D_LOGS))) != 0;
  return build_terms(plan, error) && (!slides_pairs || pair_terms(plan, error)) &&
         build_passes(plan, error) && (!has_entropy || build_count_logs(plan, error));
}

void tally_window_plan_clear(TallyWindowPlan *plan) {
  g_free(plan->terms);
  g_free(plan->paired_terms);
  g_free((void *)plan->layout.count_logs);
  for (int i = 0; i < plan->pass_count; i++)
    g_free((void *)plan->passes[i].increments);
}
