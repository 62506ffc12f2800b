/* Surveys of how high and low a float image goes. */
#pragma once

#include "common/engine/job.h"
#include "common/light/map-values.h"

/* The lowest and highest finite sample in any band of floats, or zeros. The stage's plan is the
 * source's TallyImageInfo, and its result a TallyKeyRange. */
gboolean tally_survey_extremes(TallyJob *job, TallySource *source, float extremes[2],
                               GError **error);

/* The same for the values of a stored map, at its own size: all of it, or a part. */
gboolean tally_survey_map(TallyJob *job, TallySource *stored, TallyMapReading reading,
                          float extremes[2], GError **error);
gboolean tally_survey_map_within(TallyJob *job, TallySource *stored, TallyMapReading reading,
                                 TallyRect area, float extremes[2], GError **error);

/* A bound on the light in any channel of the image, and at least 1. The dimmer, the finer the fixed
 * point. Floats are surveyed only if a sum `gain` times the brightest possible would leave samples
 * coarser than 2⁻²⁴. */
gboolean tally_bound_light(TallyJob *job, const TallyCoding *coding, double gain, double *brightest,
                           GError **error);
