/* The parameters of a focus shape, and the geometry that they stand for. */
#pragma once

#include "common/lens/focus-shape.h"
#include "common/options/options.h"

extern const TallyParam tally_param_focus_shape, tally_param_focus_position,
    tally_param_focus_angle, tally_param_focus_size, tally_param_focus_aspect,
    tally_param_focus_falloff;

/* Its kind is TALLY_FOCUS_NONE if a depth map overrides it. An automatic position is the middle;
 * only a plan knows where a subject stands. */
TallyFocusShape tally_focus_shape_of(const TallyOptions *options, int width, int height);

/* Moves it across its axis. The ground's blur stays full at the picture's farthest corner. */
void tally_move_focus_shape(TallyFocusShape *shape, float across, int width, int height);
