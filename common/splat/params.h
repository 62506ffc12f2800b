/* The parameters of `splat`, `lens-blur` and `warp`. */
#pragma once

#include "common/options/options.h"

extern const TallyParam tally_param_linear, tally_param_stretch_maps, tally_param_depth,
    tally_param_depth_range, tally_param_invert_depth, tally_param_focus_at, tally_param_rotation;

extern const TallyParam tally_param_shape, tally_param_stamp_radius, tally_param_points,
    tally_param_weights, tally_param_kernel, tally_param_normalize, tally_param_light_threshold,
    tally_param_gain, tally_param_blend, tally_param_size_map, tally_param_angle_map,
    tally_param_border, tally_param_method;

extern const TallyParam tally_param_lens_radius, tally_param_lens_focus, tally_param_sharp_zone,
    tally_param_blades, tally_param_curvature, tally_param_highlights, tally_param_snap_edges,
    tally_param_subject, tally_param_hidden;

extern const TallyParam tally_param_shift, tally_param_warp_focus, tally_param_flow,
    tally_param_holes, tally_param_stereo;

enum { TALLY_MAX_REACH = 500, TALLY_MAX_SHIFT = 1000 };

typedef enum {
  TALLY_SHAPE_DISC,
  TALLY_SHAPE_GAUSSIAN,
  TALLY_SHAPE_STAR,
  TALLY_SHAPE_STREAK
} TallyShape;
typedef enum { TALLY_STEREO_OFF, TALLY_STEREO_ANAGLYPH, TALLY_STEREO_SIDE_BY_SIDE } TallyStereo;

/* Rows of floats, one after another. */
GArray *tally_parse_weights(const char *text, int *width, GError **error);
