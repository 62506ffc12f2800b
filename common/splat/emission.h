/* The light and the stamp that `splat` gives each pixel, and what it makes of their sum. Shared by
 * the CPU and the GPU. */
#pragma once

#include "common/light/light-size.h"
#include "common/light/sampling.h"
#include "common/stamps/stamps.h"

enum { TALLY_MOST_SIZES = 33 };

/* Beyond it, the halo in a GPU's shared memory costs more than two further passes. */
enum { TALLY_GATHER_REACH = 4, TALLY_GATHER_SIDE = 2 * TALLY_GATHER_REACH + 1 };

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
TALLY_INLINE TallyLight tally_above_threshold(const TallySplat *plan, TallyLight light,
                                              const uint8_t *light_shares, size_t at) {
  const float threshold = plan->threshold * light.part[TALLY_ALPHA];
  if (!light_shares) {
    TALLY_UNROLL
    for (int i = 0; i < 3; i++)
      light.part[i] -= threshold;
    return light;
  }
  const float brightest = tally_brightest_colour(light),
              above = brightest > threshold ? (brightest - threshold) / brightest : 0,
              share = above * tally_light_share(light_shares, at);
  TALLY_UNROLL
  for (int i = 0; i < 3; i++)
    light.part[i] *= share;
  return light;
}

/* The part of a pixel's light that is stamped. */
TALLY_INLINE TallyLight tally_stamped_light(const TallySplat *plan, TallyLight light,
                                            const uint8_t *light_shares, size_t at) {
  light = tally_above_threshold(plan, light, light_shares, at);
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

/* Whether that is all of it. */
TALLY_INLINE bool tally_stamps_all_light(const TallySplat *plan) {
  return plan->threshold == 0 && plan->gain == 1 && !plan->adds && plan->light_size.reach == 0;
}

TALLY_INLINE TallyLight tally_splat_light(const TallySplat *plan, const TallySplatFrame *frame,
                                          int x, int y) {
  const TallyLight none = {{0, 0, 0, 0}};
  if (plan->drops && !tally_rect_contains(frame->pixels, x, y))
    return none;
  const size_t at = tally_nearest_index(frame->pixels, x, y);
  return tally_stamped_light(plan, tally_decode(&plan->coding, frame->image, at),
                             frame->light_shares, at);
}

/* A convolution of linear float RGBA and nothing more, which is bound by memory once it asks no
 * questions. */
TALLY_INLINE bool tally_splat_is_plain(const TallySplat *plan) {
  const TallyCoding *coding = &plan->coding;
  return coding->type == TALLY_F32 && !coding->curved && !coding->premultiplied &&
         tally_coding_bands(coding) == 4 && plan->planes == 1 && !plan->drops &&
         tally_stamps_all_light(plan);
}

/* Which of the plan's sizes a size map's value chooses. */
TALLY_INLINE int tally_splat_size(const TallySplat *plan, float stored) {
  return (int)rintf(tally_map_share(plan->size_scale, stored) * (float)(plan->sizes - 1));
}

/* The source at a pixel that stamps this light. */
TALLY_INLINE TallyEmitter tally_emitter_of(const TallySplat *plan, const TallySplatFrame *frame,
                                           TallyLight light, int x, int y) {
  TallyEmitter emitter = {light, TALLY_NO_STAMP};
  if (tally_is_dark(plan, light))
    return emitter;
  const size_t at = tally_nearest_index(frame->pixels, x, y);
  const int size = frame->sizes ? tally_splat_size(plan, frame->sizes[at]) : 0;
  const int angle = frame->angles
                        ? (int)rintf(tally_map_share(plan->angle_scale, frame->angles[at]) *
                                     (float)plan->angles) %
                              plan->angles
                        : 0;
  emitter.stamp = (size * plan->angles + angle) * plan->planes;
  return emitter;
}

TALLY_INLINE TallyEmitter tally_splat_emitter(const TallySplat *plan, const TallySplatFrame *frame,
                                              int x, int y) {
  return tally_emitter_of(plan, frame, tally_splat_light(plan, frame, x, y), x, y);
}

/* There is only one slice. */
TALLY_INLINE void tally_splat_expose(const TallyStamping *plan, const int64_t *sums,
                                     TallyExposure *exposure) {
  exposure->light = tally_light_of(&plan->coding, sums, plan->unit, 1);
}

/* For a plan that adds. */
TALLY_INLINE TallyLight tally_splat_blend(const TallySplat *plan, TallyLight light,
                                          TallyLight picture) {
  /* Light alone is as opaque as the sum, so that its colours clip no sooner than the sum's. */
  const float alpha = tally_clampf(light.part[TALLY_ALPHA] + picture.part[TALLY_ALPHA], 0, 1);
  if (plan->shows_picture)
    light = tally_mix(light, 1, picture, 1);
  light.part[TALLY_ALPHA] = alpha;
  return light;
}

TALLY_INLINE void tally_splat_develop(const TallySplat *plan, const TallySplatFrame *frame, int x,
                                      int y, TallyLight light) {
  if (plan->adds)
    light = tally_splat_blend(
        plan, light,
        tally_decode(&plan->coding, frame->image, tally_rect_index(frame->pixels, x, y)));
  tally_encode(&plan->coding, frame->result, tally_rect_index(frame->cells, x, y), light);
}
