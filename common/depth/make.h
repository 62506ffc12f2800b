/* Makes a map that follows the edges of a job's image, while its filter plans. The work is done
 * once; the result is a source of floats from 0 to 1, of the image's size, which any thread or
 * stage may read. It borrows the image, and none of the maps. */
#pragma once

#include "common/light/depth-scale.h"

/* Maps as they are stored, of any size. Each may be NULL, but not all. */
typedef struct {
  TallySource *depth;
  TallyDepthScale depth_scale;
  TallySource *strokes, *subject;
  double reach; /* about how far an edge may move, in pixels; 0 to choose */
} TallyRoughMaps;

TallySource *tally_make_map(TallyJob *job, const TallyRoughMaps *maps, GError **error);

/* Whether a map has half the image's size or less. */
gboolean tally_map_is_coarse(const TallyJob *job, const TallySource *map);
