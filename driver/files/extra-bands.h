/* Moves the bands that a filter never sees, such as infrared, as it has moved the picture. */
#pragma once

#include "common/engine/job.h"
#include "driver/files/decode.h"
#include "driver/files/spill.h"

/* `picture` is the job's result. The bands lie in `spill`, a file beside `output`. */
VipsImage *tally_move_extra_bands(const TallyJob *job, const double matrix[9],
                                  const TallyImageInfo *picture, const TallyStagedFile *output,
                                  TallySpill **spill, GError **error);
