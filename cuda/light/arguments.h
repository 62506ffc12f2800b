/* What the launch code passes to the kernels for maps, extremes and small lights. */
#pragma once

#include "common/light/float-keys.h"
#include "common/light/light-size.h"
#include "common/light/map-values.h"

enum { TALLY_PIXEL_THREADS = 256 }; /* in a block that has one for each pixel */

enum { TALLY_COUNTED_ROWS = 32 }; /* that one thread counts bright pixels for */

typedef struct {
  const void *samples;
  TallySampleType type;
  size_t count;
  TallyKeyRange *keys;
} TallyExtremesArguments;
