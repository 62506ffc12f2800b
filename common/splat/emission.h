/* The light and the stamp that `splat` gives each pixel, and what it makes of their sum. Shared by
 * the CPU and the GPU. */
#pragma once

#include "common/light/light-size.h"
#include "common/light/sampling.h"
#include "common/stamps/stamps.h"

enum { TALLY_GATHER_REACH = 7, TALLY_GATHER_SIDE = 2 * TALLY_GATHER_REACH + 1 };

typedef struct {
  TallyCoding coding;
  float threshold, gain;
  TallyLightSize light_size;
  bool adds, drops;
  bool shows_picture;        /* under the light that it adds */
  int sizes, angles, planes; /* it has a stamp for each of each */
  TallyMapScale size_scale, angle_scale;
} TallySplat;

/* A tile's inputs and result. Either map may be NULL. */
typedef struct {
  TallyRect cells, pixels;
  const void *image;
  const float *sizes, *angles;
  const uint8_t *light_shares; /* NULL if any size is a light */
  void *result;
} TallySplatFrame;

TALLY_INLINE bool tally_is_dark(const TallySplat *plan, TallyLight light) {
  return light.part[0] == 0 && light.part[1] == 0 && light.part[2] == 0 &&
         (!plan->coding.alpha || light.part[TALLY_ALPHA] == 0);
}

/* A light gives its own colour. Taking the threshold from each channel would turn a pale blue into
 * cyan. */
TALLY_INLINE TallyLight tally_above_threshold(const TallySplat *plan, const TallySplatFrame *frame,
                                              size_t at) {
  TallyLight light = tally_decode(&plan->coding, frame->image, at);
  const float threshold = plan->threshold * light.part[TALLY_ALPHA];
  if (!frame->light_shares) {
    TALLY_UNROLL
    for (int i = 0; i < 3; i++)
      light.part[i] -= threshold;
    return light;
  }
  const float brightest = tally_brightest_colour(light),
              above = brightest > threshold ? (brightest - threshold) / brightest : 0,
              share = above * tally_light_share(frame->light_shares, at);
  TALLY_UNROLL
  for (int i = 0; i < 3; i++)
    light.part[i] *= share;
  return light;
}

TALLY_INLINE TallyLight tally_splat_light(const TallySplat *plan, const TallySplatFrame *frame,
                                          int x, int y) {
  const TallyLight none = {{0, 0, 0, 0}};
  if (plan->drops && !tally_rect_contains(frame->pixels, x, y))
    return none;
  TallyLight light = tally_above_threshold(plan, frame, tally_nearest_index(frame->pixels, x, y));
  float brightest = 0;
  TALLY_UNROLL
  for (int i = 0; i < 3; i++) {
    light.part[i] = tally_clampf(light.part[i] * plan->gain,
                                 plan->threshold > 0 ? 0 : -TALLY_BRIGHTEST, TALLY_BRIGHTEST);
    brightest = light.part[i] > brightest ? light.part[i] : brightest;
  }
  /* Added light needs only as much alpha as shows it. */
  if (plan->adds && brightest < light.part[TALLY_ALPHA])
    light.part[TALLY_ALPHA] = brightest;
  return light;
}

/* A convolution of linear floats, and nothing more. */
TALLY_INLINE bool tally_splat_is_bare(const TallySplat *plan) {
  return plan->coding.type == TALLY_F32 && !plan->coding.curved && !plan->coding.premultiplied &&
         plan->planes == 1 && plan->threshold == 0 && plan->gain == 1 && !plan->adds &&
         !plan->drops && plan->light_size.reach == 0;
}

/* That on RGBA, which is bound by memory once it asks no questions. */
TALLY_INLINE bool tally_splat_is_plain(const TallySplat *plan) {
  return tally_splat_is_bare(plan) && tally_coding_bands(&plan->coding) == 4;
}

TALLY_INLINE TallyEmitter tally_splat_emitter(const TallySplat *plan, const TallySplatFrame *frame,
                                              int x, int y) {
  const size_t at = tally_nearest_index(frame->pixels, x, y);
  const int size = frame->sizes ? (int)rintf(tally_map_share(plan->size_scale, frame->sizes[at]) *
                                             (float)(plan->sizes - 1))
                                : 0;
  const int angle = frame->angles
                        ? (int)rintf(tally_map_share(plan->angle_scale, frame->angles[at]) *
                                     (float)plan->angles) %
                              plan->angles
                        : 0;
  TallyEmitter emitter = {tally_splat_light(plan, frame, x, y),
                          (size * plan->angles + angle) * plan->planes};
  if (tally_is_dark(plan, emitter.light))
    emitter.stamp = TALLY_NO_STAMP;
  return emitter;
}

/* There is only one slice. */
TALLY_INLINE void tally_splat_expose(const TallyStamping *plan, const int64_t *sums,
                                     TallyExposure *exposure) {
  exposure->light = tally_light_of(&plan->coding, sums, plan->unit, 1);
}

TALLY_INLINE void tally_splat_develop(const TallySplat *plan, const TallySplatFrame *frame, int x,
                                      int y, TallyLight light) {
  if (plan->adds) {
    const TallyLight picture =
        tally_decode(&plan->coding, frame->image, tally_rect_index(frame->pixels, x, y));
    /* Light alone is as opaque as the sum, so that its colours clip no sooner than the sum's. */
    const float alpha = tally_clampf(light.part[TALLY_ALPHA] + picture.part[TALLY_ALPHA], 0, 1);
    if (plan->shows_picture)
      light = tally_mix(light, 1, picture, 1);
    light.part[TALLY_ALPHA] = alpha;
  }
  tally_encode(&plan->coding, frame->result, tally_rect_index(frame->cells, x, y), light);
}
