/* Writes part of a renderer's result to GEGL's buffer. */
#pragma once

#include "plugins/gegl/renderer.h"

/* A feature's values are shaded as its layer is, unless they are `raw`. */
const Babl *tally_format_of_feature(const Babl *working, gboolean raw);

/* `bounds` is where the whole result lies in the graph. */
void tally_deliver(const TallyRenderer *renderer, gboolean raw, const GeglRectangle *bounds,
                   const GeglRectangle *wanted, GeglBuffer *output);
