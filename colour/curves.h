/* Measures the tone curves of an ICC profile. It calls nothing in the library. */
#pragma once

#include "include/tally.h"

enum { TALLY_PROFILE_STEPS = 4096 };

typedef struct {
  int colours; /* 1 or 3; 0 for a profile of no use */
  /* A curve within 0.001 of sRGB's or of a straight line counts as that. */
  TallyEncoding encoding;
  /* Red, green and blue, or grey three times, with any offset and scale: a TallyArray's `table`. */
  float lights[3][TALLY_PROFILE_STEPS + 1];
} TallyProfileCurves;

/* Free it with g_free(). */
TallyProfileCurves *tally_measure_profile(const void *icc, size_t size);
