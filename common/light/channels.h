/* Light as sums of integers. Shared by the CPU and the GPU. */
#pragma once

#include "common/image/light.h"

/* Sums have channels for the colours, then alpha if there is any, then coverage if it is wanted. */
enum { TALLY_MAX_CHANNELS = 5 };

TALLY_INLINE float tally_channel_of(const TallyCoding *coding, TallyLight light, int channel) {
  if (channel >= tally_coding_bands(coding))
    return 1;
  return channel == coding->colours ? light.part[TALLY_ALPHA]
         : channel == 0             ? light.part[0]
         : channel == 1             ? light.part[1]
                                    : light.part[2];
}

/* From and to one pixel of a row of channels. */
TALLY_INLINE TallyLight tally_get_light(const TallyCoding *coding, const float *row, size_t index) {
  const float *own = row + index * tally_coding_bands(coding);
  const bool grey = coding->colours == 1;
  const TallyLight light = {
      {own[0], own[grey ? 0 : 1], own[grey ? 0 : 2], coding->alpha ? own[coding->colours] : 1}};
  return light;
}

TALLY_INLINE void tally_put_light(const TallyCoding *coding, float *row, size_t index,
                                  TallyLight light) {
  const int bands = tally_coding_bands(coding);
  TALLY_UNROLL
  for (int i = 0; i < 4; i++)
    if (i < bands)
      row[index * bands + i] = tally_channel_of(coding, light, i);
}

/* `sums` has TALLY_MAX_CHANNELS entries. */
TALLY_INLINE float tally_coverage_of(const TallyCoding *coding, const int64_t *sums, float unit) {
  const int bands = tally_coding_bands(coding);
  return (float)(bands == 1   ? sums[1]
                 : bands == 2 ? sums[2]
                 : bands == 3 ? sums[3]
                              : sums[4]) *
         unit;
}

/* Without alpha, the light is as opaque as `opacity`. */
TALLY_INLINE TallyLight tally_light_of(const TallyCoding *coding, const int64_t *sums, float unit,
                                       float opacity) {
  const bool grey = coding->colours == 1;
  const TallyLight light = {{(float)sums[0] * unit, (float)(grey ? sums[0] : sums[1]) * unit,
                             (float)(grey ? sums[0] : sums[2]) * unit,
                             coding->alpha ? (float)(grey ? sums[1] : sums[3]) * unit : opacity}};
  return light;
}
