/* Measures how far a page or photograph is tilted. */
#pragma once

#include "common/edges/levelled.h"
#include "common/lines/hough.h"
#include "common/straighten/params.h"
#include "common/straighten/view.h"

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

/* Of the job's region. */
gboolean tally_sweep_tilt(TallyJob *job, const TallyTiltPlan *plan, TallyTilt *tilt,
                          GError **error);
