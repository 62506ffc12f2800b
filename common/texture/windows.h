/* The sums that `texture` keeps for each window, and the features that they give. Shared by the
 * CPU and the GPU.
 *
 * Every sum is an integer, so sliding a window gives exactly what counting it afresh would. Sums
 * are bit fields of 64-bit words, so one addition slides several. A word is either a plain sum of
 * one term per pair, or a sum over the bins of a sliding histogram. */
#pragma once

#include "common/texture/formulas.h"
#include "common/texture/levels.h"

enum {
  TALLY_FRACTION_BITS = 24, /* of the sums that are not whole numbers, at most */
  TALLY_MAX_WINDOW_PAIRS = 1 << 20,
  TALLY_MAX_USUAL_LOG_BITS = 21, /* what a pair adds to a small window then fits in three bytes */
  TALLY_MAX_USUAL_PAIRS = 4095,  /* whose sums fit in 31 bits with fractions that are fine enough */
};

typedef enum {
  /* Sums of a term per pair. u is s − (levels − 1); odd powers are raised to stay positive. */
  TALLY_SUM_PAIRS,
  TALLY_SUM_U1,
  TALLY_SUM_U2,
  TALLY_SUM_U3,
  TALLY_SUM_U4,
  TALLY_SUM_D1,
  TALLY_SUM_D2,
  TALLY_SUM_DIAGONAL, /* the pairs with d = 0 */
  TALLY_SUM_CLOSENESS,
  TALLY_SUM_HOMOGENEITY = TALLY_SUM_CLOSENESS + TALLY_HOMOGENEITY - TALLY_INVERSE_DIFFERENCE,
  /* Sums over a histogram's bins. */
  TALLY_SUM_CELL_LOGS = TALLY_SUM_CLOSENESS + TALLY_CLOSENESSES,
  TALLY_SUM_CELL_RANKS, /* of 1 + 2 + … + count, twice on the diagonal; it gives Σ count² */
  TALLY_SUM_S_LOGS,
  TALLY_SUM_D_LOGS,
  TALLY_SUM_LEVEL_LOGS,
  TALLY_SUM_PEAKS, /* the highest count off the diagonal, and above it the highest on it */
  TALLY_SUMS
} TallySum;

/* The features that need no doubles; see usual-features.h. */
typedef enum {
  TALLY_USUAL_MEAN,
  TALLY_USUAL_VARIANCE,
  TALLY_USUAL_ENTROPY,
  TALLY_USUAL_DISSIMILARITY,
  TALLY_USUAL_ASM,
  TALLY_USUAL_CONTRAST,
  TALLY_USUAL_HOMOGENEITY,
  TALLY_USUAL_CORRELATION,
  TALLY_USUAL_FEATURES
} TallyUsualFeature;

enum {
  TALLY_PEAK_BITS = 24,
  TALLY_USUAL_SUMS = 1 << TALLY_SUM_PAIRS | 1 << TALLY_SUM_U1 | 1 << TALLY_SUM_U2 |
                     1 << TALLY_SUM_D1 | 1 << TALLY_SUM_D2 | 1 << TALLY_SUM_DIAGONAL |
                     1 << TALLY_SUM_HOMOGENEITY | 1 << TALLY_SUM_CELL_LOGS |
                     1 << TALLY_SUM_CELL_RANKS,
  /* A usual layout's one histogram word has the logarithms, and from this bit the ranks. */
  TALLY_USUAL_RANKS_SHIFT = 32,
};

typedef struct {
  uint64_t mask; /* 0 for a sum that is not kept */
  int word, shift;
} TallySumField;

/* The pairs of one offset inside a window. A pair is anchored at the top left of its two pixels. */
typedef struct {
  int16_t first_x, first_y, second_x, second_y; /* from the anchor */
  int16_t width, height; /* of the anchors, from the window's top left; 0 if no pair fits */
} TallyPairSpan;

/* Directions are measured in groups: each by itself, or all as one when they are merged. */
typedef struct {
  int window, step;
  int groups, group_size;
  TallyPairSpan spans[TALLY_MAX_OFFSETS];
} TallyWindowShape;

typedef enum { TALLY_BIN_CELL, TALLY_BIN_S, TALLY_BIN_D, TALLY_BIN_LEVEL } TallyBinning;

/* A bin's counter is 2·(count + 1), plus 1 on the matrix's diagonal, where a pair counts twice. So
 * the counter alone says what one more pair adds to the word. */
enum { TALLY_COUNTER_STEP = 2, TALLY_EMPTY_COUNTER = 2, TALLY_EMPTY_DIAGONAL_COUNTER = 3 };

typedef struct {
  TallyBinning binning;
  int bins, diagonal_bins; /* the diagonal's come first */
  int taps;                /* entries per pair */
  int counter_limit;       /* above every counter */
  int word;
  /* By the counter after adding. Zero for an empty bin, and for a second `counter_limit` of
   * entries, where invalid pairs may be counted without a branch. NULL for TALLY_SUM_PEAKS. */
  const uint64_t *increments;
} TallyHistogramPass;

typedef struct {
  int bits;
  float unit; /* 2^−bits */
} TallyFraction;

typedef struct {
  int levels, first_level;
  TallyCombine combine;
  int groups, words;
  int feature_count;
  uint8_t features[TALLY_MAX_FEATURES];
  bool usual; /* the features are all usual ones, combined, and of few enough pairs */
  int8_t usual_bands[TALLY_USUAL_FEATURES]; /* −1 for one that is not wanted */
  TallySumField fields[TALLY_SUMS];
  TallyFraction closeness, logs; /* of TALLY_FRACTION_BITS unless the layout is usual */
  /* round(n·log₂ n·2^logs.bits) by n, if logarithms are summed. A usual layout has the second. */
  const double *count_logs;
  const int32_t *usual_logs;
} TallyWindowLayout;

/* Where a usual layout has a plain sum, unless that word is full. */
TALLY_INLINE int tally_usual_word(int sum) {
  return sum >= TALLY_SUM_D2;
}

TALLY_INLINE int tally_cell_count(int levels) {
  return levels * (levels + 1) / 2;
}

/* The cell of the matrix's upper triangle, numbered by diagonals from the main one. */
TALLY_INLINE int tally_cell_of(int levels, int a, int b) {
  const int low = tally_min(a, b), difference = tally_max(a, b) - low;
  return difference * levels - ((uint16_t)(difference * (difference - 1)) >> 1) + low;
}

TALLY_INLINE bool tally_pair_is_valid(int a, int b) {
  return !((a | b) & TALLY_NO_LEVEL);
}

TALLY_INLINE int tally_bin_of(TallyBinning binning, int tap, int levels, int a, int b) {
  switch (binning) {
  case TALLY_BIN_CELL:
    return tally_cell_of(levels, a, b);
  case TALLY_BIN_S:
    return a + b;
  case TALLY_BIN_D:
    return tally_max(a, b) - tally_min(a, b);
  default:
    return tap ? b : a;
  }
}

/* The highest count is the number of counts that some bin has reached, so it slides as a sum does.
 * This is what the first bin to reach `counter` adds. */
TALLY_INLINE uint64_t tally_peak_increment(unsigned counter) {
  return counter & 1 ? UINT64_C(1) << TALLY_PEAK_BITS : 1;
}

/* Where one window's words are: word w of group g is at words[(g·layout.words + w)·stride]. */
typedef struct {
  const uint64_t *words;
  size_t stride;
} TallyWindowWords;

TALLY_INLINE TallyWord tally_read_field(const TallyWindowLayout *layout, TallyWindowWords from,
                                        int sum) {
  const TallySumField *field = &layout->fields[sum];
  return (tally_load_word(from.words + field->word * from.stride) >> field->shift) & field->mask;
}

TALLY_INLINE TallyReal tally_read_sum(const TallyWindowLayout *layout, TallyWindowWords from,
                                      int sum) {
  return tally_word_to_real(tally_read_field(layout, from, sum));
}

TALLY_INLINE bool tally_keeps(const TallyWindowLayout *layout, int sum) {
  return layout->fields[sum].mask != 0;
}

/* Moves the power sums of u to the integer nearest their mean. Every step is exact in a double. */
TALLY_INLINE void tally_window_moments(const TallyWindowLayout *layout, TallyWindowWords from,
                                       TallyReal pairs, TallyReal share, TallyStatistics *of) {
  const double top = layout->levels - 1;
  TallyReal u1 = tally_read_sum(layout, from, TALLY_SUM_U1) - top * pairs;
  TallyReal u2 = tally_read_sum(layout, from, TALLY_SUM_U2), u3 = tally_real(0), u4 = tally_real(0);
  const TallyReal centre = tally_nearest_integer(u1 * share);
  const bool higher = tally_keeps(layout, TALLY_SUM_U3);
  if (higher) {
    u3 = tally_read_sum(layout, from, TALLY_SUM_U3) - top * top * top * pairs;
    u4 = tally_read_sum(layout, from, TALLY_SUM_U4) - centre * u3;
    u3 -= centre * u2;
  }
  u2 -= centre * u1;
  u1 -= centre * pairs;
  if (higher) {
    u4 -= centre * u3;
    u3 -= centre * u2;
  }
  u2 -= centre * u1;
  if (higher) {
    u4 -= centre * u3;
    u3 -= centre * u2;
    u4 -= centre * u3;
  }
  const TallyReal means[4] = {u1 * share, u2 * share, u3 * share, u4 * share};
  tally_set_sum_moments(of, centre + (top + 2 * layout->first_level), means);
}

TALLY_INLINE void tally_window_entropies(const TallyWindowLayout *layout, TallyWindowWords from,
                                         TallyReal pairs, TallyReal share, TallyStatistics *of) {
  const TallyWord count = tally_read_field(layout, from, TALLY_SUM_PAIRS);
  const TallyReal scale = share * (1.0 / (1 << TALLY_FRACTION_BITS));
  const TallyReal whole = tally_look_up(layout->count_logs, count);
  if (tally_keeps(layout, TALLY_SUM_CELL_LOGS))
    of->entropy = (whole +
                   (pairs - tally_read_sum(layout, from, TALLY_SUM_DIAGONAL)) *
                       (double)(1 << TALLY_FRACTION_BITS) -
                   tally_read_sum(layout, from, TALLY_SUM_CELL_LOGS)) *
                  scale;
  if (tally_keeps(layout, TALLY_SUM_S_LOGS))
    of->sum_entropy = (whole - tally_read_sum(layout, from, TALLY_SUM_S_LOGS)) * scale;
  if (tally_keeps(layout, TALLY_SUM_D_LOGS))
    of->difference_entropy = (whole - tally_read_sum(layout, from, TALLY_SUM_D_LOGS)) * scale;
  if (tally_keeps(layout, TALLY_SUM_LEVEL_LOGS))
    of->marginal_entropy = (tally_look_up(layout->count_logs, count + count) -
                            tally_read_sum(layout, from, TALLY_SUM_LEVEL_LOGS)) *
                           (0.5 * scale);
}

/* Sets the statistics whose sums are kept, and says whether the window has any pair. */
TALLY_INLINE TallyTruth tally_window_statistics(const TallyWindowLayout *layout,
                                                TallyWindowWords from, TallyStatistics *of) {
  const TallyReal pairs = tally_read_sum(layout, from, TALLY_SUM_PAIRS);
  const TallyReal share = 1.0 / tally_larger(pairs, tally_real(1));
  if (tally_keeps(layout, TALLY_SUM_U1))
    tally_window_moments(layout, from, pairs, share, of);
  if (tally_keeps(layout, TALLY_SUM_D1) || tally_keeps(layout, TALLY_SUM_D2)) {
    const TallyReal d1 = tally_read_sum(layout, from, TALLY_SUM_D1),
                    d2 = tally_read_sum(layout, from, TALLY_SUM_D2);
    of->difference1 = d1 * share;
    of->difference2 = d2 * share;
    of->difference_variance = (pairs * d2 - d1 * d1) * (share * share);
  }
  TALLY_UNROLL
  for (int i = 0; i < TALLY_CLOSENESSES; i++)
    if (tally_keeps(layout, TALLY_SUM_CLOSENESS + i))
      of->closeness[i] = tally_read_sum(layout, from, TALLY_SUM_CLOSENESS + i) *
                         (share * (1.0 / (1 << TALLY_FRACTION_BITS)));
  if (layout->count_logs)
    tally_window_entropies(layout, from, pairs, share, of);
  if (tally_keeps(layout, TALLY_SUM_CELL_RANKS))
    of->squares = (2.0 * tally_read_sum(layout, from, TALLY_SUM_CELL_RANKS) - pairs -
                   tally_read_sum(layout, from, TALLY_SUM_DIAGONAL)) *
                  (0.5 * share * share);
  if (tally_keeps(layout, TALLY_SUM_PEAKS)) {
    const TallyWord peaks = tally_read_field(layout, from, TALLY_SUM_PEAKS);
    const TallyReal off_diagonal =
        tally_word_to_real(peaks & ((UINT64_C(1) << TALLY_PEAK_BITS) - 1));
    of->maximum =
        tally_larger(0.5 * off_diagonal, tally_word_to_real(peaks >> TALLY_PEAK_BITS)) * share;
  }
  return pairs > 0.0;
}

TALLY_INLINE int tally_window_bands(const TallyWindowLayout *layout) {
  return layout->feature_count * (layout->combine == TALLY_COMBINE_SEPARATE ? layout->groups : 1);
}

/* Where a window's features go, and room for two running values of each on the way. */
typedef struct {
  float *bands;
  size_t band_stride;
  TallyReal *running;
  int running_stride;
} TallyWindowOutput;

/* For a layout that is not `usual`. */
TALLY_INLINE void tally_describe_window(const TallyWindowLayout *layout, TallyWindowWords from,
                                        TallyWindowOutput to) {
  const TallyCombine combine = layout->combine;
  const int features = layout->feature_count, stride = to.running_stride;
  TallyReal *const high = to.running, *const low = to.running + (ptrdiff_t)features * stride;
  TallyReal directions = tally_real(0);
  TallyStatistics statistics;
  memset(&statistics, 0, sizeof statistics);
  for (int i = 0; i < features * stride; i += stride)
    tally_combine_start(combine, high + i, low + i);

  for (int group = 0; group < layout->groups; group++, from.words += layout->words * from.stride) {
    const TallyTruth has_pairs = tally_window_statistics(layout, from, &statistics);
    directions += tally_select(has_pairs, tally_real(1), tally_real(0));
    for (int i = 0, at = 0; i < features; i++, at += stride) {
      const TallyReal value = tally_feature((TallyFeature)layout->features[i], &statistics);
      if (combine == TALLY_COMBINE_SEPARATE)
        tally_store_float(to.bands + (i * layout->groups + group) * to.band_stride,
                          tally_select(has_pairs, value + 0.0, tally_real(NAN)));
      else
        tally_combine_add(combine, high + at, low + at, value, has_pairs);
    }
  }
  const TallyReal weight = tally_combine_weight(directions);
  for (int i = 0, at = 0; combine != TALLY_COMBINE_SEPARATE && i < features; i++, at += stride)
    tally_store_float(to.bands + i * to.band_stride,
                      tally_combine_finish(combine, high + at, low + at, weight));
}

TALLY_INLINE float tally_nan(void) {
  const uint32_t bits = TALLY_NAN_BITS;
  float nan;
  memcpy(&nan, &bits, sizeof nan);
  return nan;
}

/* The result at an invalid pixel. */
TALLY_INLINE void tally_blank_window(const TallyWindowLayout *layout, float *bands,
                                     size_t band_stride) {
  for (int band = 0; band < tally_window_bands(layout); band++)
    bands[band * band_stride] = tally_nan();
}
