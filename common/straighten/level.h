/* How far a page or a photograph is tilted. */
#pragma once

#include "common/straighten/params.h"
#include "common/straighten/view.h"

/* The confidence is 0 if there is nothing to go by, or if the tilt lies beyond the limit. */
gboolean tally_measure_tilt(const TallyPictureView *view, TallyStraightenMode mode, TallyTilt *tilt,
                            GError **error);
