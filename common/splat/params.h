/* The parameters of `splat`. */
#pragma once

#include "common/base/memory.h"
#include "common/light/params.h"
#include "common/stamps/params.h"

extern const TallyParam tally_param_shape, tally_param_stamp_radius, tally_param_points,
    tally_param_weights, tally_param_kernel, tally_param_normalize, tally_param_light_threshold,
    tally_param_gain, tally_param_blend, tally_param_size_map, tally_param_angle_map,
    tally_param_border, tally_param_method, tally_param_light_size;

typedef enum { TALLY_BLEND_REPLACE, TALLY_BLEND_ADD, TALLY_BLEND_LIGHT } TallyBlend;

typedef enum {
  TALLY_SHAPE_DISC,
  TALLY_SHAPE_GAUSSIAN,
  TALLY_SHAPE_STAR,
  TALLY_SHAPE_STREAK
} TallyShape;

/* Adds rows of floats to `weights`, one after another. */
gboolean tally_parse_weights(const char *text, TallyList *weights, int *width, GError **error);
