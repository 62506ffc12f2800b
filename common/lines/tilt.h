/* Measures how far a page or photograph is tilted. */
#pragma once

#include "common/engine/job.h"

typedef struct {
  double degrees;    /* counter-clockwise */
  double confidence; /* 1 less the share of its score that the best other angle has */
} TallyTilt;

gboolean tally_measure_tilt(TallyJob *job, TallyTilt *tilt, GError **error);
