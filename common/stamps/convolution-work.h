/* What the inner loops of a convolution work on.
 *
 * A block keeps running sums along its rows of the integers that stamping would add, and a cell is
 * those sums under the stamp's taps. So that every load is an aligned vector with no idle lane, the
 * block is cut into four parts side by side, and each has a lane. */
#pragma once

#include "common/base/memory.h"
#include "common/base/parallel.h"
#include "common/light/channels.h"

enum {
  TALLY_BLOCK_PARTS = 4,
  TALLY_CONVOLVED_RUN = 6,   /* cells whose two sums each stay in registers */
  TALLY_CONVOLVED_ROWS = 32, /* of a band, at most */
};

/* Taps of one size. Sizes fall, and the sum so far counts `step` times, which is 1 along a flat
 * shape's outline. So that needs no multiplying. */
typedef struct {
  int16_t pairs;  /* of one that is added and one that is taken away */
  int16_t others; /* that follow them; negative if they are taken away */
  int32_t step;
} TallyTapGroup;

/* Neighbouring taps, few enough that the running sums under them stay in the nearest cache. */
typedef struct {
  int plane, first_tap, first_group, end_group;
} TallyTapPass;

typedef struct {
  int channels, planes, reach;
  float scales[TALLY_MAX_CHANNELS];    /* from each channel's light to its integer */
  float unit;                          /* the light of a sum of 1 */
  int64_t weights[TALLY_MAX_CHANNELS]; /* the sum of each plane's */
  int part_width, block_height;        /* at most */
  int pitch;                           /* of the running sums */
  int32_t *offsets;                    /* of the taps among those, in bytes */
  TallyList groups, passes;
} TallyConvolution;

/* What a cell gets from sources that all have one integer. */
TALLY_INLINE float tally_convolve_even(const TallyConvolution *plan, int plane, int64_t value) {
  return (float)(value * plan->weights[plane]) * plan->unit;
}

/* What a filter does around it. A row has a float for each channel of each pixel. */
typedef struct {
  /* The row may reach beyond the image. */
  void (*emit_row)(const void *context, TallyRect row, float *channels);
  /* It may overwrite them. */
  void (*develop_row)(const void *context, TallyRect row, float *channels);
} TallyConvolutionSteps;

typedef struct {
  const TallyConvolution *plan;
  const TallyConvolutionSteps *steps;
  const void *context; /* the filter's */
  const TallyTeam *team;
  TallyRect cells;
  int part_width;
  void *running_sums; /* Quads: by channel, then by row from the top of the halo */
  float *levels;      /* likewise: the light that a row has all along, or NaN */
} TallyConvolvedBlock;
