/* How the camera was rolled when it took a photograph. */
#pragma once

#include "common/straighten/view.h"

/* By where its verticals meet, or by its horizon. */
gboolean tally_measure_scene(const TallyPictureView *view, TallyTilt *tilt, GError **error);
