#include "tests/support/tones.h"

#include <glib.h>

static int square(int step) {
  return step * step;
}

/* Steep at black and flat at white. */
static int arch(int step) {
  return step * (2 * TALLY_TONE_STEPS - step);
}

static int bent_line(int step) {
  return MAX(step, 5 * step - TALLY_TONE_STEPS);
}

static int (*const shapes[TEST_TONES][3])(int) = {
    [TEST_SQUARE_TONE] = {square, square, square}, [TEST_MIXED_TONE] = {square, arch, bent_line}};

void test_tone_lights(TestTone which, int colour, float *lights) {
  for (int step = 0; step <= TALLY_TONE_STEPS; step++)
    lights[step] = (float)shapes[which][colour](step);
}

static void *build_tones(void *unused G_GNUC_UNUSED) {
  static TallyTone tones[TEST_TONES];
  for (TestTone tone = 0; tone < TEST_TONES; tone++)
    for (int colour = 0; colour < 3; colour++) {
      test_tone_lights(tone, colour, tones[tone].curves[colour].lights);
      g_assert_true(tally_tone_curve_finish(&tones[tone].curves[colour]));
    }
  return tones;
}

const TallyTone *test_tone(TestTone which) {
  static GOnce once = G_ONCE_INIT;
  return (const TallyTone *)g_once(&once, build_tones, NULL) + which;
}
