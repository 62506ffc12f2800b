/* Moves a picture by a projective matrix. */
#pragma once

#include "common/engine/job.h"

/* Fills a sink of the size and bands of `result`. The rest is as for tally_plan_resampling(). */
gboolean tally_resample(TallyJob *job, TallySource *source, const double matrix[9],
                        const double background[4], const TallyImageInfo *result, TallySink *sink,
                        GError **error);
