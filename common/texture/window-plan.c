#include "common/texture/window-plan.h"

#include "common/base/bits.h"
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
    return KEEP(TALLY_SUM_CELL_LOGS) | KEEP(TALLY_SUM_DIAGONAL);
  case TALLY_SUM_ENTROPY:
    return KEEP(TALLY_SUM_S_LOGS);
  case TALLY_DIFFERENCE_ENTROPY:
    return KEEP(TALLY_SUM_D_LOGS);
  case TALLY_ASM:
  case TALLY_ENERGY:
    return KEEP(TALLY_SUM_CELL_RANKS) | KEEP(TALLY_SUM_DIAGONAL);
  case TALLY_IMC1:
  case TALLY_IMC2:
    return KEEP(TALLY_SUM_CELL_LOGS) | KEEP(TALLY_SUM_DIAGONAL) | KEEP(TALLY_SUM_LEVEL_LOGS);
  default:
    return KEEP(TALLY_SUM_CLOSENESS + feature - TALLY_INVERSE_DIFFERENCE);
  }
}

static TallyFraction fraction_of(int bits) {
  return (TallyFraction){bits, 1.0F / (float)(1 << bits)};
}

/* A usual layout gives up what bits it must to keep each sum, and pairs × entropy, below 2³¹. */
static void choose_fractions(TallyWindowLayout *layout, int pairs) {
  layout->closeness = layout->logs = fraction_of(TALLY_FRACTION_BITS);
  if (!layout->usual)
    return;
  const int closeness_bits = 30 - tally_bit_length(pairs);
  const int most_entropy = tally_bit_length(2 * pairs);
  const int log_bits = 31 - tally_bit_length(pairs * most_entropy);
  layout->closeness = fraction_of(MIN(closeness_bits, TALLY_FRACTION_BITS));
  layout->logs = fraction_of(MIN(log_bits, TALLY_MAX_USUAL_LOG_BITS));
}

static uint64_t to_fixed(TallyFraction fraction, double value) {
  return (uint64_t)llround(value * (1 << fraction.bits));
}

static uint64_t count_log(const TallyWindowLayout *layout, uint64_t count) {
  return count ? to_fixed(layout->logs, (double)count * tally_log2((double)count)) : 0;
}

/* What a pair of levels adds to a plain sum. */
static uint64_t pair_term(const TallyWindowLayout *layout, int sum, int a, int b) {
  const int64_t top = layout->levels - 1, u = a + b - top, d = ABS(a - b);
  const int64_t powers[] = {1, u + top, u * u, u * u * u + top * top * top, u * u * u * u,
                            d, d * d,   d == 0};
  if (sum < TALLY_SUM_CLOSENESS)
    return (uint64_t)powers[sum];
  const TallyFeature feature = (TallyFeature)(TALLY_INVERSE_DIFFERENCE + sum - TALLY_SUM_CLOSENESS);
  return to_fixed(layout->closeness, tally_closeness(feature, (double)d, layout->levels));
}

/* What a bin that holds `count` pairs adds to a histogram's sum. A pair off the diagonal is 1 in
 * two entries of the symmetric matrix, and a pair on it is 2 in one. */
static uint64_t bin_term(const TallyWindowLayout *layout, int sum, uint64_t count,
                         gboolean diagonal) {
  if (sum == TALLY_SUM_CELL_RANKS)
    return count * (count + 1) / 2 << diagonal;
  return count_log(layout, count);
}

static uint64_t highest_value(const TallyWindowPlan *plan, int sum) {
  const TallyWindowLayout *layout = &plan->layout;
  const int top = layout->levels - 1;
  const uint64_t pairs = plan->most_pairs;
  if (sum == TALLY_SUM_PEAKS)
    return pairs << TALLY_PEAK_BITS | pairs;
  if (sum == TALLY_SUM_CELL_LOGS && layout->usual)
    return (UINT64_C(1) << TALLY_USUAL_RANKS_SHIFT) - 1;
  if (sum >= TALLY_SUM_CELL_LOGS)
    return bin_term(layout, sum, sum == TALLY_SUM_LEVEL_LOGS ? 2 * pairs : pairs, TRUE);
  if (sum >= TALLY_SUM_CLOSENESS)
    return pairs << layout->closeness.bits;
  return pairs * MAX(pair_term(layout, sum, top, top), pair_term(layout, sum, 0, top));
}

/* Puts each kept sum from `first` to before `end` into the first new word that has room. */
static void pack_sums(TallyWindowPlan *plan, unsigned kept, int first, int end) {
  TallyWindowLayout *layout = &plan->layout;
  const int first_word = layout->words;
  int used[TALLY_SUMS] = {0};
  for (int sum = first; sum < end; sum++) {
    if (!(kept & KEEP(sum)))
      continue;
    const int bits = tally_bit_length(highest_value(plan, sum));
    int word = layout->usual && sum < TALLY_SUM_CELL_LOGS ? tally_usual_word(sum) : first_word;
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
            pair_term(&plan->layout, sum, a, b) << field->shift;
  }
  return plan->terms != NULL;
}

static gboolean pair_terms(TallyWindowPlan *plan, GError **error) {
  const size_t entries = tally_cell_count(plan->layout.levels) + 1;
  plan->paired_terms = tally_allocate_zeros(2 * entries, sizeof(uint64_t), error);
  for (size_t i = 0; plan->paired_terms && i < plan->plain_words * entries; i++)
    plan->paired_terms[i % entries * 2 + i / entries] = plan->terms[i];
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

static void add_increments(const TallyWindowLayout *layout, const TallyHistogramPass *pass,
                           int sum) {
  uint64_t *increments = (uint64_t *)pass->increments;
  for (int diagonal = 0; diagonal <= (pass->diagonal_bins > 0); diagonal++) {
    uint64_t before = 0, count = 1;
    for (int counter = TALLY_EMPTY_COUNTER + TALLY_COUNTER_STEP + diagonal;
         counter < pass->counter_limit; counter += TALLY_COUNTER_STEP) {
      const uint64_t after = bin_term(layout, sum, count++, diagonal);
      increments[counter] += (after - before) << layout->fields[sum].shift;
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
    add_increments(&plan->layout, pass, sum);
  }
  return TRUE;
}

static gboolean build_count_logs(TallyWindowPlan *plan, GError **error) {
  plan->count_log_entries = 2 * plan->most_pairs + 1;
  double *logs = tally_allocate(plan->count_log_entries, sizeof *logs, error);
  for (int count = 0; logs && count < plan->count_log_entries; count++)
    logs[count] = (double)count_log(&plan->layout, count);
  plan->layout.count_logs = logs;
  return logs != NULL;
}

static gboolean build_usual_logs(TallyWindowPlan *plan, GError **error) {
  plan->count_log_entries = plan->most_pairs + 1;
  int32_t *logs = tally_allocate(plan->count_log_entries, sizeof *logs, error);
  for (int count = 0; logs && count < plan->count_log_entries; count++)
    logs[count] = (int32_t)count_log(&plan->layout, count);
  plan->layout.usual_logs = logs;
  return logs != NULL;
}

static gboolean build_log_increments(TallyWindowPlan *plan, GError **error) {
  const int entries = plan->most_pairs + plan->shape.window + 1;
  if (entries > TALLY_MAX_PACKED_COUNTS)
    return TRUE;
  plan->log_increment_entries = entries;
  plan->log_increments = tally_allocate_zeros(entries, sizeof *plan->log_increments, error);
  for (int count = 1; plan->log_increments && count < entries; count++)
    plan->log_increments[count] =
        (uint32_t)(count_log(&plan->layout, count) - count_log(&plan->layout, count - 1));
  return plan->log_increments != NULL;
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

/* FALSE if a feature is not a usual one. */
static gboolean find_usual_bands(const TallyTextureSetup *setup, int8_t *bands) {
  static const TallyFeature features[TALLY_USUAL_FEATURES] = {
      [TALLY_USUAL_MEAN] = TALLY_MEAN,
      [TALLY_USUAL_VARIANCE] = TALLY_VARIANCE,
      [TALLY_USUAL_ENTROPY] = TALLY_ENTROPY,
      [TALLY_USUAL_DISSIMILARITY] = TALLY_DISSIMILARITY,
      [TALLY_USUAL_ASM] = TALLY_ASM,
      [TALLY_USUAL_CONTRAST] = TALLY_CONTRAST,
      [TALLY_USUAL_HOMOGENEITY] = TALLY_HOMOGENEITY,
      [TALLY_USUAL_CORRELATION] = TALLY_CORRELATION,
  };
  int found = 0;
  for (int usual = 0; usual < TALLY_USUAL_FEATURES; usual++) {
    bands[usual] = -1;
    for (int band = 0; band < setup->feature_count; band++)
      if (setup->features[band] == features[usual])
        bands[usual] = (int8_t)band;
    found += bands[usual] >= 0;
  }
  return found == setup->feature_count;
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
  plan->layout.usual = find_usual_bands(setup, plan->layout.usual_bands) &&
                       setup->combine != TALLY_COMBINE_SEPARATE &&
                       most_pairs <= TALLY_MAX_USUAL_PAIRS;
  for (int i = 0; i < setup->feature_count; i++) {
    plan->layout.features[i] = (uint8_t)setup->features[i];
    kept |= sums_for(setup->features[i]);
  }
  const unsigned over_cells = KEEP(TALLY_SUM_CELL_LOGS) | KEEP(TALLY_SUM_CELL_RANKS);
  if (plan->layout.usual && (kept & over_cells))
    kept |= over_cells;
  choose_fractions(&plan->layout, plan->most_pairs);

  pack_sums(plan, kept, TALLY_SUM_PAIRS, TALLY_SUM_CELL_LOGS);
  plan->plain_words = plan->layout.words;
  /* Only sums over the same histogram can share a word. */
  pack_sums(plan, kept, TALLY_SUM_CELL_LOGS, TALLY_SUM_S_LOGS);
  for (int sum = TALLY_SUM_S_LOGS; sum < TALLY_SUMS; sum++)
    pack_sums(plan, kept, sum, sum + 1);

  const gboolean slides_pairs =
      plan->plain_words <= 2 && plan->shape.step == 1 && plan->shape.group_size == 1;
  const gboolean has_entropy =
      (kept & (KEEP(TALLY_SUM_CELL_LOGS) | KEEP(TALLY_SUM_S_LOGS) | KEEP(TALLY_SUM_D_LOGS))) != 0;
  return build_terms(plan, error) && (!slides_pairs || pair_terms(plan, error)) &&
         build_passes(plan, error) && (!(kept & over_cells) || build_log_increments(plan, error)) &&
         (!has_entropy || (plan->layout.usual ? build_usual_logs : build_count_logs)(plan, error));
}

void tally_window_plan_clear(TallyWindowPlan *plan) {
  g_free(plan->terms);
  g_free(plan->paired_terms);
  g_free(plan->log_increments);
  g_free((void *)plan->layout.count_logs);
  g_free((void *)plan->layout.usual_logs);
  for (int i = 0; i < plan->pass_count; i++)
    g_free((void *)plan->passes[i].increments);
}
