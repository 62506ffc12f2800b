/* A Gaussian is the outer product of one row of integer weights, so it is summed along rows and
 * then down columns. Shared by the CPU and the GPU.
 *
 * Both passes add integers, in any order. Between them, sums are rounded back to the fixed point of
 * the light that went in, since 64 bits cannot hold bright light times two fine weights. */
#pragma once

#include "common/splat/emission.h"

enum {
  /* The weights add up to 2 to this power, which leaves the widest bell over 2,000 steps high. */
  TALLY_GAUSSIAN_BITS = 20,
  TALLY_GAUSSIAN_RUN = 8, /* the cells that a GPU's thread sums together */
};

/* With a size map there is one for each size, which spreads only the pixels of that size. Their
 * sums are added up. */
typedef struct {
  int reach, size;
  float scale;            /* from light to the integers that are summed */
  float unit;             /* the light of a sum of 1, after both passes */
  float brightness;       /* what the kernel sums to for colours; for alpha it is always 1 */
  const int32_t *weights; /* 2·reach + 1, and then zeros to fill tally_gaussian_runs() */
} TallyGaussian;

/* How many runs of values one run of cells is made from. */
TALLY_INLINE int tally_gaussian_runs(int reach) {
  return tally_divide_up(2 * reach, TALLY_GAUSSIAN_RUN) + 1;
}

/* Stores a pixel's channels `stride` apart. */
TALLY_INLINE void tally_gaussian_emit(const TallySplat *plan, const TallyGaussian *gaussian,
                                      const TallySplatFrame *frame, int x, int y, int64_t *values,
                                      size_t stride) {
  TallyLight light = {{0, 0, 0, 0}};
  if (!frame->sizes ||
      tally_splat_size(plan, frame->sizes[tally_nearest_index(frame->pixels, x, y)]) ==
          gaussian->size)
    light = tally_splat_light(plan, frame, x, y);
  TALLY_UNROLL
  for (int i = 0; i < 4; i++)
    if (i < tally_coding_bands(&plan->coding))
      values[i * stride] =
          tally_round_wide(tally_channel_of(&plan->coding, light, i) * gaussian->scale);
}

/* From a sum along a row to the value that is summed down a column. */
TALLY_INLINE int64_t tally_gaussian_rescale(int64_t sum) {
  return (sum + (1 << (TALLY_GAUSSIAN_BITS - 1))) >> TALLY_GAUSSIAN_BITS;
}

TALLY_INLINE void tally_gaussian_develop(const TallySplat *plan, const TallyGaussian *gaussian,
                                         const TallySplatFrame *frame, int x, int y,
                                         const int64_t *sums) {
  TallyLight light = tally_light_of(&plan->coding, sums, gaussian->unit, 1);
  TALLY_UNROLL
  for (int i = 0; i < 3; i++)
    light.part[i] *= gaussian->brightness;
  tally_splat_develop(plan, frame, x, y, light);
}
