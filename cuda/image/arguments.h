/* What the kernels for sources and sinks take. */
#pragma once

#include "common/image/layout.h"
#include "common/image/nodata.h"

enum { TALLY_IMAGE_THREADS = 256 };

typedef struct {
  TallyRect rect, within;
  TallyGapRule rules[2];
  const void *parts[2]; /* each may be NULL */
  uint8_t *kept;
} TallyMaskArguments;
