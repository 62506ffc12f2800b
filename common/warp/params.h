/* The parameters of `warp`. */
#pragma once

#include "common/light/params.h"

extern const TallyParam tally_param_shift, tally_param_warp_focus, tally_param_flow,
    tally_param_holes, tally_param_stereo;

enum { TALLY_MAX_SHIFT = 1000 };

typedef enum { TALLY_STEREO_OFF, TALLY_STEREO_ANAGLYPH, TALLY_STEREO_SIDE_BY_SIDE } TallyStereo;
