/* Middlebury's format for optical flow. */
#pragma once

#include "common/image/image.h"

/* By its name or by its first bytes. */
gboolean tally_is_flo(const char *path);

/* Two bands of floats, x and y, which are NaN where the flow is unknown. */
TallySource *tally_flo_open(const char *path, GError **error);
