/* A stamp's differences, as an aperture is traced into them. */
#pragma once

#include "common/stamps/stamps.h"

enum { TALLY_SUBROWS = 16 }; /* at which each row of pixels is measured */

typedef struct {
  int reach;
  int steps;           /* the weight of a pixel that is wholly inside */
  int64_t total;       /* of all pixels' weights */
  int32_t *row_starts; /* 2·reach + 2 of them, from 0, as if it were not folded */
  TallyTap *taps;      /* row by row, and from left to right */
  int count;
  bool folded; /* they are only the upper left quarter */
} TallyOutline;
