/* Middlebury's format for optical flow. */
#pragma once

#include "common/image/image.h"

#define TALLY_FLO_MAGIC "PIEH"

/* Two bands of floats, x and y, which are NaN where the flow is unknown. */
TallySource *tally_flo_source_new(GBytes *file, GError **error);
TallySource *tally_flo_open(const char *path, GError **error);
