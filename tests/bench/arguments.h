/* What the baselines pass to their kernels. */
#pragma once

#include "cuda/lines/arguments.h"
#include "cuda/texture/arguments.h"

enum { BASELINE_THREADS = 256 };

typedef struct {
  const uint8_t *pixels;
  const uint16_t *levels_by_value;
  int width, levels;
  uint32_t *counts;
} BaselinePairs;

typedef struct {
  TallyWindowGrid windows;
  TallyHistogramPass pass;
  const uint64_t *terms;
  uint32_t *matrices;
} BaselineWindows;

typedef struct {
  const float *pixels, *depths;
  int width, height;
  float radius; /* or the shift of a warp */
  float *sums;  /* a plane each for red, green, blue and weight */
  float *result;
} BaselineLens;

typedef struct {
  TallyHoughArguments shared;
  uint32_t *packed; /* points of 16 bits by 16 */
} BaselineVotes;
