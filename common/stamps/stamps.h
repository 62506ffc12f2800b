/* Stamping, for `splat` and `lens-blur`. Shared by the CPU and the GPU.
 *
 * A stamp is stored as the differences along its rows, so a flat shape costs only its outline.
 * Sources add those in integers, in any order, and a running sum along each row gives the light.
 * Sources are sorted into slices of depth, which are summed and resolved one at a time, front to
 * back. */
#pragma once

#include "common/lens/hidden.h"

enum {
  TALLY_MAX_SLICES = 64,
  TALLY_NO_STAMP = -1,
  TALLY_GATHER_REACH = 7,
  TALLY_GATHER_SIDE = 2 * TALLY_GATHER_REACH + 1,
  /* Finding the part of a stamp's row that falls in a block takes as long as adding these taps. */
  TALLY_CLIPPING_TAPS = 16,
};

typedef struct {
  int16_t dx, dy;
  int32_t weight;
} TallyTap;

typedef struct {
  int reach;   /* it has 2·reach + 1 rows */
  int rows;    /* where in `row_starts` they begin; one more entry ends the last */
  float scale; /* from light to the integer that its weights multiply */
  int slice;
} TallyStamp;

typedef struct {
  TallyLight light;
  int stamp; /* the first of `planes` */
} TallyEmitter;

typedef struct {
  TallyCoding coding;
  bool lens;
  int channels;
  int planes;         /* 1, or a stamp for each channel */
  int reach;          /* of the largest stamp */
  int slices, layers; /* a lens has a second layer of sources, for what is hidden */
  float unit;         /* the light of a sum of 1 */
  const TallyStamp *stamps;
  const int32_t *row_starts;
  const TallyTap *taps;
  const int32_t
      *running_weights; /* each tap's sum along its row, if rows are long enough to clip */

  /* `splat`: its maps are size and angle. */
  float threshold, gain;
  bool adds, drops;
  int sizes, angles;
  TallyMapScale size_scale, angle_scale;
  bool gathers;           /* one stamp on dense light, which is a convolution */
  const int32_t *weights; /* if that is small: TALLY_GATHER_SIDE² for each channel, centred */

  /* `lens-blur`: its maps are depth, subject and the hidden picture. */
  TallyMapScale depth_scale, subject_scale;
  float radius, focus, sharp_zone, highlights;
  int snap_reach, snap_step;
  int lowest_blur, search_reach;
  bool shows_subject, hidden_srgb, hidden_premultiplied;
  const int16_t *stamp_by_blur; /* from lowest_blur up */
} TallyScatter;

TALLY_INLINE int64_t tally_emitted(const TallyScatter *plan, TallyLight light, int channel,
                                   float scale) {
  return tally_round_wide(tally_channel_of(&plan->coding, light, channel) * scale);
}

TALLY_INLINE bool tally_is_dark(const TallyScatter *plan, TallyLight light) {
  return light.part[0] == 0 && light.part[1] == 0 && light.part[2] == 0 &&
         (!plan->coding.alpha || light.part[TALLY_ALPHA] == 0);
}

TALLY_INLINE TallyLight tally_splat_light(const TallyScatter *plan, const TallyFrame *frame, int x,
                                          int y) {
  const TallyLight none = {{0, 0, 0, 0}};
  if (plan->drops && !tally_rect_contains(frame->pixels, x, y))
    return none;
  TallyLight light =
      tally_decode(&plan->coding, frame->image, tally_nearest_index(frame->pixels, x, y));
  float brightest = 0;
  TALLY_UNROLL
  for (int i = 0; i < 3; i++) {
    const float above = light.part[i] - plan->threshold * light.part[TALLY_ALPHA];
    light.part[i] = tally_clampf(above * plan->gain, plan->threshold > 0 ? 0 : -TALLY_BRIGHTEST,
                                 TALLY_BRIGHTEST);
    brightest = light.part[i] > brightest ? light.part[i] : brightest;
  }
  /* Added light needs only as much alpha as shows it. */
  if (plan->adds && brightest < light.part[TALLY_ALPHA])
    light.part[TALLY_ALPHA] = brightest;
  return light;
}

/* A bare convolution of linear float RGBA, which is bound by memory once it asks no questions. */
TALLY_INLINE bool tally_splat_is_plain(const TallyScatter *plan) {
  return plan->coding.type == TALLY_F32 && !plan->coding.curved && !plan->coding.premultiplied &&
         plan->channels == 4 && plan->planes == 1 && plan->threshold == 0 && plan->gain == 1 &&
         !plan->adds && !plan->drops;
}

TALLY_INLINE TallyEmitter tally_splat_emitter(const TallyScatter *plan, const TallyFrame *frame,
                                              int x, int y) {
  const size_t at = tally_nearest_index(frame->pixels, x, y);
  const int size = frame->maps[0]
                       ? (int)rintf(tally_map_share(plan->size_scale, frame->maps[0][at]) *
                                    (float)(plan->sizes - 1))
                       : 0;
  const int angle = frame->maps[1]
                        ? (int)rintf(tally_map_share(plan->angle_scale, frame->maps[1][at]) *
                                     (float)plan->angles) %
                              plan->angles
                        : 0;
  TallyEmitter emitter = {tally_splat_light(plan, frame, x, y),
                          (size * plan->angles + angle) * plan->planes};
  if (tally_is_dark(plan, emitter.light))
    emitter.stamp = TALLY_NO_STAMP;
  return emitter;
}

TALLY_INLINE int tally_blur_for(const TallyScatter *plan, float depth) {
  const float away = depth - plan->focus,
              beyond = away - tally_clampf(away, -plan->sharp_zone, plan->sharp_zone);
  return (int)rintf(plan->radius * beyond * TALLY_BLUR_UNIT);
}

TALLY_INLINE int tally_raw_blur(const TallyScatter *plan, const TallyFrame *frame, size_t at) {
  return frame->maps[0]
             ? tally_blur_for(plan, tally_map_share(plan->depth_scale, frame->maps[0][at]))
             : plan->lowest_blur;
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

TALLY_INLINE int16_t tally_snapped_blur(const TallyScatter *plan, const TallyFrame *frame,
                                        const int16_t *raw, int x, int y) {
  const TallyRect rect = frame->pixels;
  const int reach = plan->snap_reach, column = x - rect.x;
  return tally_snap_between(
      plan->snap_step, raw + tally_nearest_index(rect, rect.x, y - reach),
      raw + tally_rect_index(rect, rect.x, y), raw + tally_nearest_index(rect, rect.x, y + reach),
      tally_max(column - reach, 0), column, tally_min(column + reach, rect.width - 1));
}

TALLY_INLINE float tally_subject_at(const TallyScatter *plan, const TallyFrame *frame, size_t at) {
  return frame->maps[1] ? tally_map_share(plan->subject_scale, frame->maps[1][at]) : 0;
}

TALLY_INLINE TallyLight tally_highlighted(const TallyScatter *plan, TallyLight light, int blur) {
  float brightest = light.part[0] > light.part[1] ? light.part[0] : light.part[1];
  brightest = light.part[2] > brightest ? light.part[2] : brightest;
  /* Only what is nearly clipped, and only once it is out of focus. */
  const float clipped = tally_clampf((brightest - 0.8F) * 5, 0, 1),
              blurred = tally_clampf(fabsf((float)blur) / (4 * TALLY_BLUR_UNIT), 0, 1);
  const float gain = 1 + plan->highlights * clipped * clipped * blurred;
  TALLY_UNROLL
  for (int i = 0; i < 3; i++)
    light.part[i] = tally_clampf(light.part[i] * gain, -TALLY_BRIGHTEST, TALLY_BRIGHTEST);
  return light;
}

TALLY_INLINE TallyEmitter tally_lens_emitter(const TallyScatter *plan, const TallyFrame *frame,
                                             TallyLight light, int blur, size_t at) {
  const TallyEmitter emitter = {plan->highlights > 0 ? tally_highlighted(plan, light, blur) : light,
                                tally_subject_at(plan, frame, at) > 0
                                    ? (int)TALLY_NO_STAMP
                                    : plan->stamp_by_blur[blur - plan->lowest_blur]};
  return emitter;
}

/* Layer 0 is what the picture shows, and layer 1 a guess at what that hides. */
TALLY_INLINE TallyEmitter tally_emitter_at(const TallyScatter *plan, const TallyFrame *frame,
                                           const TallyBlurs *blurs, int layer, int x, int y) {
  if (!plan->lens)
    return tally_splat_emitter(plan, frame, x, y);
  const size_t own = tally_nearest_index(frame->pixels, x, y);
  size_t at = own;
  const TallyEmitter none = {{{0, 0, 0, 0}}, TALLY_NO_STAMP};
  if (layer == 1 && !tally_find_hidden(blurs, plan->lowest_blur, x, y, &at))
    return none;
  TallyCoding hidden = tally_plain_coding(TALLY_F32, 3, true, plan->hidden_srgb);
  hidden.premultiplied = plan->hidden_premultiplied;
  const TallyLight light = layer == 1 && frame->maps[2]
                               ? tally_decode(&hidden, frame->maps[2], own)
                               : tally_decode(&plan->coding, frame->image, at);
  return tally_lens_emitter(plan, frame, light, blurs->snapped[at], at);
}

/* A cell's light so far, and how much of the lens that has filled. */
typedef struct {
  TallyLight light;
  float covered;
} TallyExposure;

/* Coverage adds up to 1. Compositing with "over" would let the background through a slanted
 * surface. */
TALLY_INLINE void tally_expose(const TallyScatter *plan, const int64_t *sums,
                               TallyExposure *exposure) {
  if (!plan->lens) {
    exposure->light = tally_light_of(&plan->coding, sums, plan->unit, 1);
    return;
  }
  const float coverage = tally_coverage_of(&plan->coding, sums, plan->unit),
              room = 1 - exposure->covered;
  if (coverage <= 0 || room <= 0)
    return;
  exposure->light =
      tally_mix(exposure->light, 1, tally_light_of(&plan->coding, sums, plan->unit, coverage),
                coverage > room ? room / coverage : 1);
  exposure->covered = coverage > room ? 1 : exposure->covered + coverage;
}

TALLY_INLINE void tally_develop(const TallyScatter *plan, const TallyFrame *frame, int x, int y,
                                TallyExposure exposure) {
  const size_t at = tally_rect_index(frame->pixels, x, y);
  TallyLight light = exposure.light;
  if (plan->lens) {
    const float subject = exposure.covered <= 0 ? 1
                          : plan->shows_subject ? tally_subject_at(plan, frame, at)
                                                : 0;
    light = tally_mix(light, exposure.covered > 0 ? (1 - subject) / exposure.covered : 0,
                      subject > 0 ? tally_decode(&plan->coding, frame->image, at) : light, subject);
  } else if (plan->adds) {
    light = tally_mix(light, 1, tally_decode(&plan->coding, frame->image, at), 1);
    light.part[TALLY_ALPHA] = tally_clampf(light.part[TALLY_ALPHA], 0, 1);
  }
  tally_encode(&plan->coding, frame->result, tally_rect_index(frame->cells, x, y), light);
}
