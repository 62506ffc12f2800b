/* The parameters of light and of maps, which several filters share. */
#pragma once

#include "common/options/options.h"

enum { TALLY_MAX_LIGHT_SIZE = 200 };

typedef enum { TALLY_NEARNESS, TALLY_DISTANCE } TallyDepthKind;

extern const TallyParam tally_param_linear, tally_param_stretch_maps, tally_param_depth,
    tally_param_depth_kind, tally_param_depth_range, tally_param_invert_depth, tally_param_focus_at;

/* For the `applies` of parameters that need a depth map, and of a `focus`. */
gboolean tally_has_depth(const TallyOptions *options);
gboolean tally_uses_focus(const TallyOptions *options);
