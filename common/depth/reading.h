/* How the filters that take a depth map read it. */
#pragma once

#include "common/engine/job.h"
#include "common/light/sampling.h"

/* Reads depth-kind, depth-range, invert-depth, refine-depth, focus and focus-at. `*depth` is the
 * `depth` option's float map, or NULL, and may be freed and replaced. */
gboolean tally_read_depth(TallyJob *job, TallySource **depth, const TallyParam *focus_param,
                          TallyMapScale *scale, float *focus, GError **error);
