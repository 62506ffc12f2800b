/* The parameters of `lines`. */
#pragma once

#include "common/options/options.h"

extern const TallyParam tally_param_edges, tally_param_threshold, tally_param_smoothing,
    tally_param_edge_low, tally_param_edge_high, tally_param_gradient_window,
    tally_param_angle_range, tally_param_angle_step, tally_param_rho_step, tally_param_min_votes,
    tally_param_max_lines, tally_param_refine, tally_param_min_length, tally_param_max_gap,
    tally_param_accumulator_file, tally_param_edge_map_file, tally_param_overlay,
    tally_param_accumulator_layer, tally_param_edge_map_layer, tally_param_path, tally_param_guides;
