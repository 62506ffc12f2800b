/* What the launch code passes to the kernels for maps and extremes. */
#pragma once

#include "common/light/float-keys.h"
#include "common/light/map-values.h"

enum { TALLY_PIXEL_THREADS = 256 }; /* in a block that has one for each pixel */

typedef struct {
  const void *samples;
  TallySampleType type;
  size_t count;
  TallyKeyRange *keys;
} TallyExtremesArguments;
