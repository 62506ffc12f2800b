/* What a depth map's values mean. */
#pragma once

#include "common/engine/job.h"
#include "common/light/sampling.h"

/* Reads depth-range, invert-depth, focus and focus-at. `depth` is a float map, or NULL. */
gboolean tally_read_depth(TallyJob *job, TallySource *depth, const TallyParam *focus_param,
                          TallyMapScale *scale, float *focus, GError **error);
