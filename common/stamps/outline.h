/* An aperture's stamp while it is traced. */
#pragma once

#include "common/stamps/stamps.h"

enum { TALLY_SUBROWS = 16 }; /* at which each row of pixels is measured */

typedef struct {
  int reach;
  int steps;     /* the weight of a pixel that is wholly inside */
  int64_t total; /* of all pixels' weights */
  int32_t *row_starts;
  TallyTap *taps;
} TallyOutline;
