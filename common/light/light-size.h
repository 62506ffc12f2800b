/* Tells small lights from wide bright patches, by counting the bright pixels around each pixel.
 * Shared by the CPU and the GPU.
 *
 * The window is three times as wide as the widest light. Such a light puts at most its own square
 * in it, and even the corner of a wide patch puts more than two. */
#pragma once

#include "common/image/light.h"

enum { TALLY_WHOLE_LIGHT = 255 };

typedef struct {
  int reach;   /* of the window; 0 if any size is a light */
  float level; /* that a bright pixel is above */
  float area;  /* of the widest light's square */
} TallyLightSize;

/* A tile's work. */
typedef struct {
  TallyLightSize size;
  TallyCoding coding;
  TallyRect rect;
  const void *image;
  uint16_t *counts; /* of bright pixels along one axis, on the way to the window's */
  uint8_t *shares;  /* each pixel's, of a whole light */
} TallyLightCount;

TALLY_INLINE float tally_brightest_colour(TallyLight light) {
  const float brighter = light.part[0] > light.part[1] ? light.part[0] : light.part[1];
  return light.part[2] > brighter ? light.part[2] : brighter;
}

TALLY_INLINE bool tally_is_bright_light(TallyLightSize size, TallyLight light) {
  return tally_brightest_colour(light) > size.level * light.part[TALLY_ALPHA];
}

TALLY_INLINE bool tally_is_bright(const TallyLightCount *work, size_t at) {
  return tally_is_bright_light(work->size, tally_decode(&work->coding, work->image, at));
}

TALLY_INLINE uint8_t tally_share_for_count(TallyLightSize size, int bright_pixels) {
  return (uint8_t)(tally_clampf(2 - (float)bright_pixels / size.area, 0, 1) * TALLY_WHOLE_LIGHT);
}

/* From 0 to 1. `shares` is NULL if any size is a light. */
TALLY_INLINE float tally_light_share(const uint8_t *shares, size_t at) {
  return shares ? (float)shares[at] / TALLY_WHOLE_LIGHT : 1;
}
