/* The options of `select-texture`. */
#pragma once

#include "common/options/options.h"

/* What becomes of a mask in GIMP. */
typedef enum {
  TALLY_MASK_REPLACES,
  TALLY_MASK_ADDS,
  TALLY_MASK_SUBTRACTS,
  TALLY_MASK_INTERSECTS,
  TALLY_MASK_TO_CHANNEL,
  TALLY_MASK_TO_LAYER_MASK,
} TallyMaskUse;

extern const TallyParam tally_param_sample, tally_param_avoid, tally_param_brush_strokes,
    tally_param_texture_tolerance, tally_param_texture_window, tally_param_colour_weight,
    tally_param_mask_use;

/* Whether a map or a stroke says what to select. */
gboolean tally_has_sample(const TallyOptions *options);
