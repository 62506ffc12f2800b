/* What a depth map's values mean. */
#pragma once

#include "common/engine/job.h"
#include "common/light/sampling.h"

typedef struct {
  bool distances;      /* the scale is for the reciprocals of the stored values */
  TallyMapScale scale; /* to 0 for far and 1 for near */
} TallyDepthScale;

/* Reads depth-kind, depth-range and invert-depth, and warns if they leave the map flat. `floats` is
 * the `depth` option's float map, of any size. */
gboolean tally_read_depth_scale(TallyJob *job, TallySource *floats, TallyDepthScale *found,
                                GError **error);
