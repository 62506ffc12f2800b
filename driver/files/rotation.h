/* Makes the turn that a filter asks for. These fail as libvips does. */
#pragma once

#include "common/report/turn.h"
#include "driver/files/decode.h"

VipsImage *tally_rotate_picture(const TallyDecoded *decoded, const TallyTurn *turn);
VipsImage *tally_rotate_extra_bands(const TallyDecoded *decoded, const TallyTurn *turn);

/* Where the result's pixels lie among the original's, as a GDAL geotransform. */
void tally_rotation_to_input(VipsImage *original, const TallyTurn *turn, double to_input[6]);
