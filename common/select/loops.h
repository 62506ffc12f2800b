/* The inner loops that select by texture, for each instruction set. */
#pragma once

#include "common/engine/cpu.h"
#include "common/select/clouds.h"

enum { TALLY_PATCH_RUN = 128 }; /* patches whose features stay in the nearest cache */

typedef struct {
  const TallySummingWork *work;
  int scale;
} TallyBlurring;

typedef struct {
  const TallyNeighbours *neighbours;
  const TallyPatchColours *colours;
} TallyWeighing;

typedef struct {
  const TallyNeighbours *neighbours;
  const float *values;
  int planes;
  float *means;
} TallyNeighbourMeans;

typedef struct {
  const TallyPatchFeatures *features;
  const TallyCloud *clouds;
  int count;
  float *costs;
} TallyCosting;

typedef struct {
  TallyTask blur;    /* a row of cells, of a TallyBlurring */
  TallyTask sum;     /* a row of patches, of a TallySummingWork */
  TallyTask weigh;   /* the same, of a TallyWeighing */
  TallyTask average; /* the same, of a TallyNeighbourMeans */
  TallyTask cost;    /* a run of patches, of a TallyCosting */
} TallySelectLoops;

extern const TallySelectLoops tally_select_baseline, tally_select_avx2;

static inline const TallySelectLoops *tally_select_loops(void) {
  return TALLY_LOOPS(tally_select_baseline, tally_select_avx2);
}

/* log₂ of a positive number to within 0.01: its exponent, and a parabola through the rest. */
TALLY_INLINE float tally_rough_log2(float value) {
  enum { FRACTION_BITS = FLT_MANT_DIG - 1, ONE = 1 << FRACTION_BITS, BIAS = FLT_MAX_EXP - 1 };
  const float bulge = 0.346F;
  int32_t bits;
  memcpy(&bits, &value, sizeof bits);
  const float fraction = (float)(bits & (ONE - 1)) / ONE;
  return (float)((bits >> FRACTION_BITS) - BIAS) + fraction + bulge * fraction * (1 - fraction);
}
