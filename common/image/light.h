/* Between stored samples and light: linear, premultiplied floats. Shared by the CPU and the GPU. */
#pragma once

#include "common/image/tone.h"

#define TALLY_BRIGHTEST 65504.0F

enum { TALLY_ALPHA = 3 };

/* Grey is kept three times, so that formulas need not ask. */
typedef struct {
  float part[4];
} TallyLight;

enum {
  TALLY_CURVE_STEPS = 21 * 256, /* that many to each power of two below 1 */
  TALLY_CURVE_REACH = 128,      /* more 16-bit samples than one step of the usual curves holds */
};

/* A tone curve as tables for 8 or 16 bits, or three curves one after another. */
typedef struct {
  const float *lights, *thresholds; /* each sample's light, and the least that rounds to it */
  const uint16_t *first_codes;      /* no light in a step rounds to a lower sample */
  int reach;  /* more samples than any step holds: 2, or a power of two from the usual reach up */
  int length; /* of one curve's lights and thresholds, which go on for that reach beyond white */
  int count;
} TallyCurve;

typedef struct {
  TallySampleType type;
  int colours; /* 1 or 3 */
  bool alpha;
  bool premultiplied;    /* stored colours are already multiplied by alpha */
  bool curved;           /* samples go through a tone curve */
  const TallyTone *tone; /* which that is, or NULL for sRGB's */
  TallyCurve curve;      /* or NULLs, to compute it */
} TallyCoding;

TALLY_INLINE TallyCoding tally_plain_coding(TallySampleType type, int colours, bool alpha,
                                            bool srgb) {
  const TallyCoding coding = {type, colours, alpha, false, srgb, NULL, {NULL, NULL, NULL, 0, 0, 0}};
  return coding;
}

TALLY_INLINE int tally_curve_step(float light) {
  int32_t bits;
  memcpy(&bits, &light, sizeof bits);
  return tally_clamp((bits >> 15) - (127 * 256 - TALLY_CURVE_STEPS), 0, TALLY_CURVE_STEPS - 1);
}

TALLY_INLINE float tally_clampf(float value, float lowest, float highest) {
  const float raised = value > lowest ? value : lowest;
  return raised < highest ? raised : highest;
}

TALLY_INLINE int tally_coding_bands(const TallyCoding *coding) {
  return coding->colours + coding->alpha;
}

TALLY_INLINE float tally_full_scale(TallySampleType type) {
  return type == TALLY_U8    ? 255.0F
         : type == TALLY_U16 ? 65535.0F
         : type == TALLY_U32 ? 4294967295.0F
                             : 1.0F;
}

/* From 0 to 1 for integers. NaN is 0. */
TALLY_INLINE float tally_load_share(const void *samples, TallySampleType type, size_t index) {
  if (!tally_type_is_float(type))
    return (float)(uint32_t)tally_load_integer(samples, type, index) / tally_full_scale(type);
  const float value =
      type == TALLY_F32 ? ((const float *)samples)[index] : (float)((const double *)samples)[index];
  return tally_clampf(value <= INFINITY ? value : 0, -TALLY_BRIGHTEST, TALLY_BRIGHTEST);
}

TALLY_INLINE void tally_store_share(void *samples, TallySampleType type, size_t index,
                                    float share) {
  const float whole = rintf(tally_clampf(share, 0, 1) * tally_full_scale(type));
  if (type == TALLY_F32)
    ((float *)samples)[index] = share;
  else if (type == TALLY_F64)
    ((double *)samples)[index] = share;
  else if (type == TALLY_U8)
    ((uint8_t *)samples)[index] = (uint8_t)whole;
  else if (type == TALLY_U16)
    ((uint16_t *)samples)[index] = (uint16_t)whole;
  else
    ((uint32_t *)samples)[index] = share >= 1 ? UINT32_MAX : (uint32_t)whole;
}

/* Which of the tables' curves a colour has. */
TALLY_INLINE int tally_curve_of(const TallyCurve *curve, int colour) {
  return curve->count > 1 ? colour : 0;
}

/* By sRGB's curve if `tone` is NULL. */
TALLY_INLINE float tally_light_of_share(const TallyTone *tone, int colour, float share) {
  return tally_clampf(tone ? tally_from_tone(&tone->curves[colour], share)
                           : (float)tally_from_srgb(share),
                      -TALLY_BRIGHTEST, TALLY_BRIGHTEST);
}

TALLY_INLINE float tally_decode_colour(const TallyCoding *coding, const void *samples, size_t first,
                                       int colour) {
  const TallyCurve *curve = &coding->curve;
  if (curve->lights)
    return curve->lights[tally_curve_of(curve, colour) * curve->length +
                         (int)tally_load_integer(samples, coding->type, first + colour)];
  const float share = tally_load_share(samples, coding->type, first + colour);
  return coding->curved ? tally_light_of_share(coding->tone, colour, share) : share;
}

TALLY_INLINE TallyLight tally_decode(const TallyCoding *coding, const void *pixels, size_t index) {
  const size_t first = index * tally_coding_bands(coding);
  TallyLight light = {{0, 0, 0, 0}};
  light.part[TALLY_ALPHA] =
      coding->alpha
          ? tally_clampf(tally_load_share(pixels, coding->type, first + coding->colours), 0, 1)
          : 1;
  const float weight = coding->premultiplied ? 1 : light.part[TALLY_ALPHA];
  TALLY_UNROLL
  for (int i = 0; i < 3; i++)
    light.part[i] = i < coding->colours ? tally_decode_colour(coding, pixels, first, i) * weight
                                        : light.part[0];
  return light;
}

TALLY_INLINE int tally_probe(const float *thresholds, int code, int stride, float light) {
  return code + (thresholds[code + stride] <= light ? stride : 0);
}

/* The sample that a light rounds to. The usual searches are unrolled. */
TALLY_INLINE int tally_search_code(const TallyCurve *curve, int own, float light) {
  const float *thresholds = curve->thresholds;
  const int start = own * curve->length;
  int code = start + curve->first_codes[own * TALLY_CURVE_STEPS + tally_curve_step(light)];
  if (curve->reach > 2) {
    for (int stride = curve->reach >> 1; stride >= TALLY_CURVE_REACH; stride >>= 1)
      code = tally_probe(thresholds, code, stride, light);
    TALLY_UNROLL
    for (int stride = TALLY_CURVE_REACH / 2; stride > 1; stride /= 2)
      code = tally_probe(thresholds, code, stride, light);
  }
  return tally_probe(thresholds, code, 1, light) - start;
}

TALLY_INLINE void tally_encode_colour(const TallyCoding *coding, void *samples, size_t first,
                                      int colour, float value) {
  const TallyCurve *curve = &coding->curve;
  if (!curve->thresholds) {
    tally_store_share(samples, coding->type, first + colour,
                      !coding->curved ? value
                      : coding->tone  ? tally_to_tone(&coding->tone->curves[colour], value)
                                      : (float)tally_to_srgb(value));
    return;
  }
  const int code = tally_search_code(curve, tally_curve_of(curve, colour), value);
  if (coding->type == TALLY_U8)
    ((uint8_t *)samples)[first + colour] = (uint8_t)code;
  else
    ((uint16_t *)samples)[first + colour] = (uint16_t)code;
}

TALLY_INLINE void tally_encode(const TallyCoding *coding, void *pixels, size_t index,
                               TallyLight light) {
  const size_t first = index * tally_coding_bands(coding);
  const float alpha = coding->alpha ? light.part[TALLY_ALPHA] : 1;
  /* Where alpha piles up beyond 1, premultiplied colours are scaled back with it. */
  const float weight = coding->premultiplied && alpha < 1 ? 1 : alpha;
  TALLY_UNROLL
  for (int i = 0; i < 3; i++)
    if (i < coding->colours)
      tally_encode_colour(coding, pixels, first, i, weight > 0 ? light.part[i] / weight : 0);
  if (coding->alpha)
    tally_store_share(pixels, coding->type, first + coding->colours, tally_clampf(alpha, 0, 1));
}

TALLY_INLINE TallyLight tally_mix(TallyLight a, float a_share, TallyLight b, float b_share) {
  TALLY_UNROLL
  for (int i = 0; i < 4; i++)
    a.part[i] = a.part[i] * a_share + b.part[i] * b_share;
  return a;
}
