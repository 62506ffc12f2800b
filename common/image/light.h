/* Between stored samples and light: linear, premultiplied floats. Shared by the CPU and the GPU. */
#pragma once

#include "common/image/tone.h"

#define TALLY_BRIGHTEST 65504.0F

enum { TALLY_ALPHA = 3 };

/* Grey is kept three times, so that formulas need not ask. */
typedef struct {
  float part[4];
} TallyLight;

/* Floats below 1 are cut into steps by their leading bits, 256 to each power of two. The lowest
 * step is darker than any curve's first threshold. */
enum { TALLY_CURVE_STEPS = 28 * 256, TALLY_STEP_BITS = 15 };

/* A tone curve as tables for 8 or 16 bits, or three curves one after another. */
typedef struct {
  const float *lights, *thresholds; /* each sample's light, and the least that rounds to it */
  /* A straight line for each step, from a light's place to its sample or a little below. */
  const uint32_t *offsets;
  const uint16_t *slopes;
  int reach;  /* a power of two above what a line can fall short by; 1 only if all slopes are 1 */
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
  const TallyCurve no_tables = {NULL, NULL, NULL, NULL, 0, 0, 0};
  const TallyCoding coding = {type, colours, alpha, false, srgb, NULL, no_tables};
  return coding;
}

/* How many floats a light is above the start of the first step. */
TALLY_INLINE uint32_t tally_curve_place(float light) {
  enum { WHITE = 0x3F800000, BLACK = WHITE - (TALLY_CURVE_STEPS << TALLY_STEP_BITS) };
  return (uint32_t)(tally_clamp((int32_t)tally_bits_of_float(light), BLACK, WHITE - 1) - BLACK);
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

/* The nearest float, with no 64-bit step unless the sample has one. */
TALLY_INLINE float tally_load_float(const void *samples, TallySampleType type, size_t index) {
  return type == TALLY_F32   ? ((const float *)samples)[index]
         : type == TALLY_F64 ? (float)((const double *)samples)[index]
         : type == TALLY_U32 ? (float)((const uint32_t *)samples)[index]
                             : (float)(int32_t)tally_load_integer(samples, type, index);
}

/* From 0 to 1 for unsigned integers. NaN is 0. */
TALLY_INLINE float tally_load_share(const void *samples, TallySampleType type, size_t index) {
  if (!tally_type_is_float(type))
    return (float)(uint32_t)tally_load_integer(samples, type, index) / tally_full_scale(type);
  const float value = tally_load_float(samples, type, index);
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
                           : tally_float_from_srgb(share),
                      -TALLY_BRIGHTEST, TALLY_BRIGHTEST);
}

TALLY_INLINE float tally_decode_colour(const TallyCoding *coding, const void *samples, size_t first,
                                       int colour) {
  const TallyCurve *curve = &coding->curve;
  if (curve->lights) {
    const int code = coding->type == TALLY_U8 ? ((const uint8_t *)samples)[first + colour]
                                              : ((const uint16_t *)samples)[first + colour];
    return curve->lights[tally_curve_of(curve, colour) * curve->length + code];
  }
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

/* The sample that a light rounds to. With the usual curves, the line gives it for 8 bits, and
 * leaves one threshold to try for 16. */
TALLY_INLINE int tally_search_code(const TallyCurve *curve, int own, float light) {
  const uint32_t place = tally_curve_place(light);
  const int step = own * TALLY_CURVE_STEPS + (int)(place >> TALLY_STEP_BITS);
  if (curve->reach == 1)
    return (int32_t)(curve->offsets[step] + place) >> TALLY_STEP_BITS;
  const int start = own * curve->length;
  int code = tally_max(0, (int32_t)(curve->offsets[step] + curve->slopes[step] * place) >>
                              TALLY_STEP_BITS);
  for (int stride = curve->reach >> 1; stride > 0; stride >>= 1)
    code += stride & -(int)(curve->thresholds[start + code + stride] <= light); /* no branch */
  return code;
}

TALLY_INLINE void tally_encode_colour(const TallyCoding *coding, void *samples, size_t first,
                                      int colour, float value) {
  const TallyCurve *curve = &coding->curve;
  if (!curve->lights) {
    tally_store_share(samples, coding->type, first + colour,
                      !coding->curved ? value
                      : coding->tone  ? tally_to_tone(&coding->tone->curves[colour], value)
                                      : tally_float_to_srgb(value));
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
  if (coding->alpha) {
    const float alpha = light.part[TALLY_ALPHA];
    /* Where alpha piles up beyond 1, premultiplied colours are scaled back with it. */
    const float weight = coding->premultiplied && alpha < 1 ? 1 : alpha;
    TALLY_UNROLL
    for (int i = 0; i < 3; i++)
      light.part[i] = weight > 0 && i < coding->colours ? light.part[i] / weight : 0;
    tally_store_share(pixels, coding->type, first + coding->colours, tally_clampf(alpha, 0, 1));
  }
  TALLY_UNROLL
  for (int i = 0; i < 3; i++)
    if (i < coding->colours)
      tally_encode_colour(coding, pixels, first, i, light.part[i]);
}

TALLY_INLINE TallyLight tally_mix(TallyLight a, float a_share, TallyLight b, float b_share) {
  TALLY_UNROLL
  for (int i = 0; i < 4; i++)
    a.part[i] = a.part[i] * a_share + b.part[i] * b_share;
  return a;
}
