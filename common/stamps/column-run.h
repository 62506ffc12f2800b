/* A stamp's taps, grouped where they lie one above another. A GPU that convolves loads the sums
 * under such a run once for several rows. Shared by the CPU and the GPU. */
#pragma once

#include "common/base/portable.h"

enum { TALLY_LONGEST_COLUMN_RUN = 6 };

typedef struct __attribute__((aligned(8))) {
  int16_t dx, dy; /* of its lowest tap */
  int32_t count;
  int32_t weights[TALLY_LONGEST_COLUMN_RUN]; /* from that one up */
} TallyColumnRun;
