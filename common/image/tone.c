#include "common/image/tone.h"

#include <glib.h>

/* Gentler slopes would give neighbouring 16-bit samples the same light, once it is summed. */
#define LEAST_SLOPE (1.0 / 1024)
#define LEAST_SLOPE_PER_LIGHT (1.0 / 32)
#define MOST_POWER 4.0

bool tally_tone_curve_finish(TallyToneCurve *curve) {
  float *lights = curve->lights;
  const double black = lights[0], white = lights[TALLY_TONE_STEPS];
  if (!(white > black))
    return false;
  for (int step = 0; step <= TALLY_TONE_STEPS; step++) {
    if (!isfinite(lights[step]))
      return false;
    lights[step] = (float)fmin(1, (lights[step] - black) / (white - black));
  }
  for (int step = 1; step <= TALLY_TONE_STEPS; step++) {
    const double slope = fmax(LEAST_SLOPE, LEAST_SLOPE_PER_LIGHT * lights[step - 1]);
    lights[step] = fmaxf(lights[step], (float)(lights[step - 1] + slope / TALLY_TONE_STEPS));
  }
  for (int step = 0; step <= TALLY_TONE_STEPS; step++)
    lights[step] /= lights[TALLY_TONE_STEPS];
  const double power = tally_log2(lights[TALLY_TONE_STEPS * 7 / 8]) / tally_log2(7.0 / 8);
  curve->power = (float)fmin(fmax(power, 1 / MOST_POWER), MOST_POWER);
  return true;
}

static void *make_straight(void *unused G_GNUC_UNUSED) {
  TallyTone *tone = g_new(TallyTone, 1);
  for (int step = 0; step <= TALLY_TONE_STEPS; step++)
    tone->curves[0].lights[step] = (float)step / TALLY_TONE_STEPS;
  tone->curves[0].power = 1;
  tone->curves[1] = tone->curves[2] = tone->curves[0];
  return tone;
}

const TallyTone *tally_straight_tone(void) {
  static GOnce once = G_ONCE_INIT;
  return g_once(&once, make_straight, NULL);
}
