/* What the launch code passes to the lens's kernels. All pointers are to device memory. */
#pragma once

#include "common/lens/footing.h"
#include "common/lens/optics.h"
#include "cuda/stamps/arguments.h"

typedef struct {
  TallyLens plan;
  TallyLensFrame frame;
  TallyBlurs blurs;
  TallyStampArguments stamping;
} TallyLensArguments;

/* Where every pixel has the same blur. */
typedef struct {
  TallyLens plan;
  TallyLensFrame frame;
  TallyConvolvingArguments convolving;
} TallyEvenLensArguments;

typedef struct {
  TallyFooting footing;
  TallyCoding coding;
  TallyRect cells, pixels;
  int step;
  const void *input;
  uint32_t *counts;
} TallyLensSurveyArguments;
