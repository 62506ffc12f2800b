/* The parameters for making depth maps. */
#pragma once

#include "common/options/options.h"

typedef enum { TALLY_REFINE_AUTO, TALLY_REFINE_ON, TALLY_REFINE_OFF } TallyRefineDepth;

extern const TallyParam tally_param_refine_depth, tally_param_strokes, tally_param_rough_subject,
    tally_param_edge_reach;
