/* Tone curves for tests, made in integers so that every system has the same ones. */
#pragma once

#include "common/image/tone.h"

typedef enum {
  TEST_SQUARE_TONE, /* one curve, nearly flat at black */
  TEST_MIXED_TONE,  /* a curve for each colour, so not for grey pictures */
  TEST_TONES
} TestTone;

const TallyTone *test_tone(TestTone which);

/* What one of its curves is made from. */
void test_tone_lights(TestTone which, int colour, float *lights);
