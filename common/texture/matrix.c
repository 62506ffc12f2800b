#include "common/texture/matrix.h"

typedef struct {
  double total;
  double by_sum[2 * TALLY_MAX_LEVELS], by_difference[TALLY_MAX_LEVELS], by_level[TALLY_MAX_LEVELS];
} Marginals;

static double entropy_of(const double *counts, int size, double total) {
  double entropy = 0;
  for (int i = 0; i < size; i++)
    if (counts[i] > 0)
      entropy -= counts[i] / total * tally_log2(counts[i] / total);
  return entropy;
}

static void set_sum_statistics(TallyStatistics *of, const Marginals *marginals, int levels,
                               int first_level) {
  double total = 0, means[4] = {0};
  for (int sum = 0; sum < 2 * levels - 1; sum++)
    total += sum * marginals->by_sum[sum];
  const double centre = tally_nearest_integer(total / marginals->total);
  for (int sum = 0; sum < 2 * levels - 1; sum++) {
    double term = marginals->by_sum[sum];
    for (int power = 0; power < 4; power++)
      means[power] += term *= sum - centre;
  }
  for (int power = 0; power < 4; power++)
    means[power] /= marginals->total;
  tally_set_sum_moments(of, centre + 2 * first_level, means);
  of->sum_entropy = entropy_of(marginals->by_sum, 2 * levels - 1, marginals->total);
}

static void set_difference_statistics(TallyStatistics *of, const Marginals *marginals, int levels) {
  const double *counts = marginals->by_difference;
  for (int d = 0; d < levels; d++) {
    of->difference1 += counts[d] * d;
    of->difference2 += counts[d] * d * d;
    for (int i = 0; i < TALLY_CLOSENESSES; i++)
      of->closeness[i] +=
          counts[d] * tally_closeness((TallyFeature)(TALLY_INVERSE_DIFFERENCE + i), d, levels);
  }
  of->difference1 /= marginals->total;
  of->difference2 /= marginals->total;
  for (int i = 0; i < TALLY_CLOSENESSES; i++)
    of->closeness[i] /= marginals->total;
  for (int d = 0; d < levels; d++)
    of->difference_variance +=
        counts[d] / marginals->total * (d - of->difference1) * (d - of->difference1);
  of->difference_entropy = entropy_of(counts, levels, marginals->total);
}

/* FALSE if the symmetric matrix has no pair. */
static gboolean describe_matrix(const TallyTextureSetup *setup, const double *matrix,
                                TallyStatistics *of) {
  const int levels = setup->levels;
  Marginals marginals = {0};
  *of = (TallyStatistics){0};
  for (int i = 0; i < levels; i++)
    for (int j = 0; j < levels; j++) {
      const double count = matrix[i * levels + j];
      if (count == 0)
        continue;
      marginals.total += count;
      marginals.by_sum[i + j] += count;
      marginals.by_difference[ABS(i - j)] += count;
      marginals.by_level[i] += count;
      of->squares += count * count;
      of->maximum = MAX(of->maximum, count);
    }
  if (marginals.total == 0)
    return FALSE;
  of->squares /= marginals.total * marginals.total;
  of->maximum /= marginals.total;
  of->entropy = entropy_of(matrix, levels * levels, marginals.total);
  of->marginal_entropy = entropy_of(marginals.by_level, levels, marginals.total);
  set_sum_statistics(of, &marginals, levels, setup->first_level);
  set_difference_statistics(of, &marginals, levels);
  return TRUE;
}

/* The sum of some directed matrices and their transposes. */
static void symmetrize(const uint64_t *counts, int matrices, int levels, double *matrix) {
  memset(matrix, 0, sizeof *matrix * levels * levels);
  for (int index = 0; index < matrices; index++, counts += (size_t)levels * levels)
    for (int i = 0; i < levels; i++)
      for (int j = 0; j < levels; j++)
        matrix[i * levels + j] += (double)(counts[i * levels + j] + counts[j * levels + i]);
}

void tally_matrix_features(const TallyTextureSetup *setup, const uint64_t *counts, double *values,
                           double *scratch) {
  const TallyCombine combine = setup->combine;
  const size_t cells = (size_t)setup->levels * setup->levels;
  const int group_size = combine == TALLY_COMBINE_MERGE ? setup->directions.count : 1;
  const int groups = setup->directions.count / group_size;
  double *matrix = scratch;
  double high[TALLY_MAX_FEATURES], low[TALLY_MAX_FEATURES] = {0}, directions = 0;
  for (int i = 0; i < TALLY_MAX_FEATURES; i++)
    tally_combine_start(combine, &high[i], &low[i]);

  for (int group = 0; group < groups; group++) {
    TallyStatistics statistics;
    symmetrize(counts + group * cells, group_size, setup->levels, matrix);
    const gboolean has_pairs = describe_matrix(setup, matrix, &statistics);
    directions += has_pairs;
    for (int i = 0; i < setup->feature_count; i++) {
      const double value = !has_pairs ? NAN
                           : setup->features[i] == TALLY_MCC
                               ? tally_matrix_mcc(matrix, setup->levels, scratch + cells)
                               : tally_feature(setup->features[i], &statistics);
      if (combine == TALLY_COMBINE_SEPARATE)
        values[i * groups + group] = value;
      else
        tally_combine_add(combine, &high[i], &low[i], value, has_pairs);
    }
  }
  for (int i = 0; combine != TALLY_COMBINE_SEPARATE && i < setup->feature_count; i++)
    values[i] =
        combine == TALLY_COMBINE_RANGE
            ? tally_combine_finish(combine, &high[i], &low[i], tally_combine_weight(directions))
            : high[i] / directions;
}
