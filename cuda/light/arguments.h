/* What the launch code passes to the kernels for maps, extremes and small lights. */
#pragma once

#include "common/light/float-keys.h"
#include "common/light/light-size.h"
#include "common/light/map-values.h"

enum { TALLY_PIXEL_THREADS = 256 }; /* in a block that has one for each pixel */

enum { TALLY_COUNTED_SEGMENT = 1024 }; /* of a row; more than the widest window for lights */

/* The rows that one thread finds shares for, which repay filling its window. */
TALLY_INLINE int tally_counted_rows(const TallyLightCount *work) {
  return tally_max(32, work->size.reach);
}

/* A cell for each such thread. */
TALLY_INLINE TallyRect tally_counted_parts(const TallyLightCount *work) {
  const TallyRect parts = {0, 0, work->rect.width,
                           tally_divide_up(work->rect.height, tally_counted_rows(work))};
  return parts;
}

typedef struct {
  const void *samples;
  TallySampleType type;
  size_t count;
  TallyKeyRange *keys;
} TallyExtremesArguments;
