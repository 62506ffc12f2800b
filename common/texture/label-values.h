/* From a pixel of a label image to its label and region. Shared by the CPU and the GPU. */
#pragma once

#include "common/texture/levels.h"

/* 0 where there is no label. Grey saved as RGB is read as grey; other colours are NaN. */
TALLY_INLINE double tally_label_at(const TallyGapRule *rule, const void *pixels, size_t index) {
  const size_t first = index * rule->bands;
  const double value = tally_load_sample(pixels, rule->type, first);
  if (!tally_pixel_has_data(rule, pixels, index))
    return 0;
  for (int band = 1; band < rule->bands; band++)
    if (band != rule->alpha && tally_load_sample(pixels, rule->type, first + band) != value)
      return NAN;
  return value;
}

TALLY_INLINE bool tally_is_label(double value) {
  return value == floor(value) && fabs(value) <= 0x1p53;
}

/* Where the search for a label starts, in a table of a power of two slots. */
TALLY_INLINE uint32_t tally_label_slot(int64_t value, uint32_t slots) {
  return (uint32_t)((uint64_t)value * UINT64_C(0x9E3779B97F4A7C15) >> 40) & (slots - 1);
}

/* Its place among ascending values, or TALLY_NO_REGION. */
TALLY_INLINE int tally_region_of(const int64_t *values, int count, double label) {
  if (!tally_is_label(label))
    return TALLY_NO_REGION;
  const int64_t value = (int64_t)label;
  int first = 0;
  for (; count > 1; count -= count / 2)
    first += values[first + count / 2] <= value ? count / 2 : 0;
  return values[first] == value ? first : TALLY_NO_REGION;
}

/* What is known of a label. All zeros is nothing, and everything only rises, as atomics need. */
typedef struct {
  int64_t value;
  uint64_t pixels;               /* that are valid in the first channel */
  int right, bottom;             /* inclusive */
  int flipped_left, flipped_top; /* INT32_MAX less the place */
} TallyLabel;

/* The `labels` stage on a GPU. A tile's result is a table of TallyLabel. */
typedef struct {
  TallyGapRule rule;
  TallyChannel channel;
  uint32_t slots;
} TallyCensusPlan;

typedef struct {
  uint32_t labels;              /* past half of the slots, the table is incomplete */
  uint32_t flipped_first_wrong; /* the first pixel that holds no whole number, or 0 for none */
} TallyCensusSummary;
