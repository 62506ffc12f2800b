/* Surveys of how high and low a float image goes. */
#pragma once

#include "common/engine/job.h"
#include "common/image/light.h"

/* The lowest and highest finite sample in any band of floats, or zeros. The stage's plan is the
 * source's TallyImageInfo, and its result a TallyKeyRange. */
gboolean tally_survey_extremes(TallyJob *job, TallySource *source, float extremes[2],
                               GError **error);

/* A bound on the light in any channel of the image, and at least 1. The dimmer, the finer the fixed
 * point. Floats are surveyed only if a sum `gain` times the brightest possible would leave samples
 * coarser than 2⁻²⁴. */
gboolean tally_bound_light(TallyJob *job, const TallyCoding *coding, double gain, double *brightest,
                           GError **error);
