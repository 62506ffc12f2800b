/* What a lens makes of each pixel, and of the slices of light that reach a cell. Shared by the CPU
 * and the GPU. */
#pragma once

#include "common/lens/focus-shape.h"
#include "common/lens/grain.h"
#include "common/lens/hidden.h"
#include "common/lens/subject.h"
#include "common/light/light-size.h"
#include "common/stamps/stamps.h"

typedef struct {
  TallyCoding coding;
  TallyMapScale depth_scale, subject_scale;
  TallyFocusShape shape;
  float radius, focus, sharp_zone, highlights;
  float highlight_threshold, highlight_slope; /* of the ramp up to a whole highlight */
  TallyLightSize light_size;
  int snap_reach, snap_step;
  int lowest_blur, search_reach;
  bool hidden_srgb, hidden_premultiplied;
  const int16_t *stamp_by_blur; /* from lowest_blur up */
  int stamps_per_weight;
  const TallyGrain *grain; /* or NULL */
} TallyLens;

/* A tile's inputs and result. Each map may be NULL. */
typedef struct {
  TallyRect cells, pixels;
  const void *image;
  const float *depths, *subject;
  const float *hidden;         /* RGBA */
  const uint8_t *light_shares; /* NULL if any size is a light */
  void *result;
} TallyLensFrame;

TALLY_INLINE int tally_blur_for(const TallyLens *plan, float depth) {
  const float away = depth - plan->focus,
              beyond = away - tally_clampf(away, -plan->sharp_zone, plan->sharp_zone);
  return (int)rintf(plan->radius * beyond * TALLY_BLUR_UNIT);
}

TALLY_INLINE int tally_depth_blur(const TallyLens *plan, const TallyLensFrame *frame, size_t at) {
  return frame->depths ? tally_blur_for(plan, tally_map_share(plan->depth_scale, frame->depths[at]))
                       : plan->lowest_blur;
}

TALLY_INLINE int tally_shape_blur(const TallyLens *plan, int x, int y) {
  return (int)rintf(plan->radius * tally_focus_share(&plan->shape, x, y) * TALLY_BLUR_UNIT);
}

TALLY_INLINE int16_t tally_raw_blur(const TallyLens *plan, const TallyLensFrame *frame, int x,
                                    int y) {
  return (int16_t)(plan->shape.kind == TALLY_FOCUS_NONE
                       ? tally_depth_blur(plan, frame, tally_nearest_index(frame->pixels, x, y))
                       : tally_shape_blur(plan, x, y));
}

/* A pixel on a soft step in depth goes to whichever side it is nearer. */
TALLY_INLINE int16_t tally_snap_between(int step, const int16_t *above, const int16_t *row,
                                        const int16_t *below, int left, int x, int right) {
  const int16_t own = row[x], others[] = {above[left], above[x],    above[right], row[left],
                                          row[right],  below[left], below[x],     below[right]};
  int16_t lowest = own, highest = own, equal = 0;
  TALLY_UNROLL
  for (int i = 0; i < 8; i++) {
    lowest = (int16_t)tally_min(others[i], lowest);
    highest = (int16_t)tally_max(others[i], highest);
    equal = (int16_t)(equal + (others[i] == own));
  }
  /* One with several equals is on a surface of its own, between two others. */
  const int nearer = own - lowest < highest - own ? lowest : highest;
  const int on_step = highest - lowest < step ? own : nearer;
  return (int16_t)(equal > 2 ? own : on_step);
}

TALLY_INLINE int16_t tally_snapped_blur(const TallyLens *plan, const TallyLensFrame *frame,
                                        const int16_t *raw, int x, int y) {
  const TallyRect rect = frame->pixels;
  const int reach = plan->snap_reach, column = x - rect.x;
  return tally_snap_between(
      plan->snap_step, raw + tally_nearest_index(rect, rect.x, y - reach),
      raw + tally_rect_index(rect, rect.x, y), raw + tally_nearest_index(rect, rect.x, y + reach),
      tally_max(column - reach, 0), column, tally_min(column + reach, rect.width - 1));
}

TALLY_INLINE float tally_subject_at(const TallyLens *plan, const TallyLensFrame *frame, size_t at) {
  return frame->subject ? tally_map_share(plan->subject_scale, frame->subject[at]) : 0;
}

/* 255 up to a blur of half a pixel, which does not show, and 0 from two pixels. */
TALLY_INLINE uint8_t tally_sharpness_at(const TallyLens *plan, const TallyLensFrame *frame, int x,
                                        int y) {
  int16_t blurs[3][3];
  TALLY_UNROLL
  for (int i = 0; i < 9; i++)
    blurs[i / 3][i % 3] = tally_raw_blur(plan, frame, x + (i % 3 - 1) * plan->snap_reach,
                                         y + (i / 3 - 1) * plan->snap_reach);
  const int blur = tally_snap_between(plan->snap_step, blurs[0], blurs[1], blurs[2], 0, 1, 2);
  const float blurred = tally_clampf((fabsf((float)blur) / TALLY_BLUR_UNIT - 0.5F) / 1.5F, 0, 1),
              ground = 1 - tally_subject_at(plan, frame, tally_rect_index(frame->pixels, x, y));
  return (uint8_t)rintf(255 * (1 - ground * blurred));
}

TALLY_INLINE TallyLight tally_highlighted(const TallyLens *plan, TallyLight light, int blur,
                                          float light_share) {
  const float above = tally_brightest_colour(light) - plan->highlight_threshold;
  /* Only what is nearly clipped, and only once it is out of focus. */
  if (above <= 0)
    return light;
  const float clipped = tally_clampf(above * plan->highlight_slope, 0, 1),
              blurred = tally_clampf(fabsf((float)blur) / (4 * TALLY_BLUR_UNIT), 0, 1);
  const float gain = 1 + plan->highlights * clipped * clipped * blurred * light_share;
  TALLY_UNROLL
  for (int i = 0; i < 3; i++)
    light.part[i] = tally_clampf(light.part[i] * gain, -TALLY_BRIGHTEST, TALLY_BRIGHTEST);
  return light;
}

TALLY_INLINE TallyEmitter tally_blurred_emitter(const TallyLens *plan, const TallyLensFrame *frame,
                                                TallyLight light, int blur, size_t at,
                                                bool beyond_image) {
  const float subject = tally_subject_at(plan, frame, at);
  /* Repeated beyond the image, a small light on its edge would be a long one. */
  const bool may_shine = !(beyond_image && frame->light_shares);
  TallyEmitter emitter = {light, plan->stamp_by_blur[blur - plan->lowest_blur]};
  if (plan->highlights > 0 && may_shine)
    emitter.light =
        tally_highlighted(plan, light, blur, tally_light_share(frame->light_shares, at));
  if (subject >= 1)
    emitter.stamp = TALLY_NO_STAMP;
  else if (subject > 0)
    emitter.stamp += tally_weight_level(subject) * plan->stamps_per_weight;
  return emitter;
}

/* Of a layer at x,y, once the pixel `at` that it shows is known. */
TALLY_INLINE TallyEmitter tally_layer_emitter(const TallyLens *plan, const TallyLensFrame *frame,
                                              const TallyBlurs *blurs, int layer, int x, int y,
                                              size_t at) {
  const size_t own = tally_nearest_index(frame->pixels, x, y);
  TallyCoding hidden = tally_plain_coding(TALLY_F32, 3, true, plan->hidden_srgb);
  hidden.premultiplied = plan->hidden_premultiplied;
  const TallyLight light = layer == 1 && frame->hidden
                               ? tally_decode(&hidden, frame->hidden, own)
                               : tally_decode(&plan->coding, frame->image, at);
  return tally_blurred_emitter(plan, frame, light, blurs->snapped[at], at,
                               !tally_rect_contains(frame->pixels, x, y));
}

/* Layer 0 is what the picture shows, and layer 1 a guess at what that hides. */
TALLY_INLINE TallyEmitter tally_lens_emitter(const TallyLens *plan, const TallyLensFrame *frame,
                                             const TallyBlurs *blurs, int layer, int x, int y) {
  size_t at = tally_nearest_index(frame->pixels, x, y);
  const TallyEmitter none = {{{0, 0, 0, 0}}, TALLY_NO_STAMP};
  if (layer == 1 && !tally_find_hidden(blurs, plan->lowest_blur, x, y, &at))
    return none;
  return tally_layer_emitter(plan, frame, blurs, layer, x, y, at);
}

/* Coverage adds up to 1. Compositing with "over" would let the background through a slanted
 * surface. */
TALLY_INLINE void tally_expose_to(TallyExposure *exposure, TallyLight light, float coverage) {
  const float room = 1 - exposure->covered;
  if (coverage <= 0 || room <= 0)
    return;
  exposure->light = tally_mix(exposure->light, 1, light, coverage > room ? room / coverage : 1);
  exposure->covered = coverage > room ? 1 : exposure->covered + coverage;
}

TALLY_INLINE void tally_lens_expose(const TallyStamping *plan, const int64_t *sums,
                                    TallyExposure *exposure) {
  const float coverage = tally_coverage_of(&plan->coding, sums, plan->unit);
  tally_expose_to(exposure, tally_light_of(&plan->coding, sums, plan->unit, coverage), coverage);
}

/* The share of the picture's noise that makes up for what a pixel has lost. What a disc keeps is a
 * fit to the root of its squared weights. */
TALLY_INLINE float tally_noise_lost(int blur, float subject) {
  const float radius = (float)blur / TALLY_BLUR_UNIT,
              kept = 1 - (1 - subject) * (1 - 1 / sqrtf(1 + 5 * radius * radius));
  return sqrtf(tally_clampf(1 - kept * kept, 0, 1));
}

/* How much of a pixel is the picture's own. */
TALLY_INLINE float tally_sharp_share(const TallyLens *plan, const TallyLensFrame *frame, size_t at,
                                     TallyExposure exposure) {
  return exposure.covered <= 0 ? 1 : tally_subject_at(plan, frame, at);
}

/* Before any grain. */
TALLY_INLINE TallyLight tally_smooth_light(const TallyLens *plan, const TallyLensFrame *frame,
                                           size_t at, TallyExposure exposure, float sharp) {
  return tally_mix(exposure.light, exposure.covered > 0 ? (1 - sharp) / exposure.covered : 0,
                   sharp > 0 ? tally_decode(&plan->coding, frame->image, at) : exposure.light,
                   sharp);
}

/* `blurs` is NULL if every pixel has the lowest. */
TALLY_INLINE void tally_lens_develop(const TallyLens *plan, const TallyLensFrame *frame,
                                     const TallyBlurs *blurs, int x, int y,
                                     TallyExposure exposure) {
  const size_t at = tally_rect_index(frame->pixels, x, y);
  const float sharp = tally_sharp_share(plan, frame, at, exposure);
  TallyLight light = tally_smooth_light(plan, frame, at, exposure, sharp);
  if (plan->grain) {
    const int blur = blurs ? blurs->snapped[at] : plan->lowest_blur;
    light = tally_with_grain(plan->grain, light, tally_noise_lost(blur, sharp), x, y);
  }
  tally_encode(&plan->coding, frame->result, tally_rect_index(frame->cells, x, y), light);
}
