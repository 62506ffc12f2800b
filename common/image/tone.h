/* A picture's own tone curves, from stored values to light. Shared by the CPU and the GPU. */
#pragma once

#include "common/image/srgb.h"

enum { TALLY_TONE_STEPS = 4096 };

/* Straight between its entries, and mirrored below 0. */
typedef struct {
  float lights[TALLY_TONE_STEPS + 1]; /* rising strictly, from 0 to 1 */
  float power;                        /* that continues it above 1 */
} TallyToneCurve;

typedef struct TallyTone {
  TallyToneCurve curves[3]; /* red, green and blue; or grey three times */
} TallyTone;

/* Fills in the power, from lights that may have any offset and scale, and flat parts. It fails if
 * they are not finite or do not rise. */
bool tally_tone_curve_finish(TallyToneCurve *curve);

/* For linear samples that must not be called so. */
const TallyTone *tally_straight_tone(void);

TALLY_INLINE float tally_from_tone(const TallyToneCurve *curve, float value) {
  const float size = fabsf(value);
  if (size > 1)
    return copysignf(tally_float_power(size, curve->power), value);
  const float place = size * TALLY_TONE_STEPS;
  const int step = tally_min((int)place, TALLY_TONE_STEPS - 1);
  const float below = curve->lights[step], above = curve->lights[step + 1];
  return copysignf(below + (place - (float)step) * (above - below), value);
}

TALLY_INLINE float tally_to_tone(const TallyToneCurve *curve, float light) {
  const float size = fabsf(light);
  if (size > 1)
    return copysignf(tally_float_power(size, 1 / curve->power), light);
  int step = 0;
  for (int stride = TALLY_TONE_STEPS / 2; stride > 0; stride /= 2)
    step += stride & -(int)(curve->lights[step + stride] <= size); /* no branch */
  const float below = curve->lights[step], above = curve->lights[step + 1];
  return copysignf(((float)step + (size - below) / (above - below)) / TALLY_TONE_STEPS, light);
}
