/* The parameters of `lens-blur`. */
#pragma once

#include "common/lens/focus-params.h"
#include "common/light/params.h"
#include "common/stamps/params.h"

extern const TallyParam tally_param_lens_radius, tally_param_lens_focus, tally_param_sharp_zone,
    tally_param_blades, tally_param_curvature, tally_param_highlights, tally_param_snap_edges,
    tally_param_subject, tally_param_hidden, tally_param_invert_subject,
    tally_param_highlight_threshold, tally_param_highlight_size, tally_param_grain,
    tally_param_seed, tally_param_sharpness_file;
