/* Surveys of how high and low a float image goes. */
#pragma once

#include "common/job.h"
#include "common/splat/light.h"

/* The lowest and highest finite sample in any band. */
gboolean tally_survey_extremes(TallyJob *job, TallySource *source, float extremes[2],
                               GError **error);

/* The most light in any channel of the image, and at least 1. The dimmer, the finer the fixed
 * point. */
gboolean tally_survey_brightest(TallyJob *job, const TallyCoding *coding, double *brightest,
                                GError **error);
