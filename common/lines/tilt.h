/* Measures how far a page or photograph is tilted. */
#pragma once

#include "common/edges/levelled.h"
#include "common/lines/hough.h"
#include "common/lines/params.h"

typedef struct {
  TallyLevelled input;
  TallyStraightenMode mode;
  double limit;       /* in degrees */
  int coarse_reach;   /* steps to each side of level */
  TallyHough coarse;  /* of the picture */
  TallyHough columns; /* of part of its edge map, at the same tilts; unplanned for a photograph */
} TallyTiltPlan;

/* Clear the plan even if this fails. */
gboolean tally_plan_tilt(TallyJob *job, TallyTiltPlan *plan, GError **error);
void tally_tilt_plan_clear(TallyTiltPlan *plan);

typedef struct {
  double degrees;    /* counter-clockwise */
  double confidence; /* 1 less the share of its score that the best other angle has */
} TallyTilt;

/* How much of the progress bar measuring fills. */
#define TALLY_MEASURED_PROGRESS 0.7

/* Of the job's region. */
gboolean tally_measure_tilt(TallyJob *job, const TallyTiltPlan *plan, TallyTilt *tilt,
                            GError **error);
