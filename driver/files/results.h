/* Each kind of result as a page of its output. */
#pragma once

#include "driver/files/output.h"

TallyTiffPlace tally_tiff_place_of(const TallyOutput *output, const TallyOutputInfo *info);

/* Whether a copy of the input's file would be in the output's format, and say all that it says. */
gboolean tally_can_be_copied(const TallyOutput *output);

gboolean tally_save_drawing(const TallyOutput *output, const TallyRaster *raster, GError **error);
/* From the raster or else the spill. */
gboolean tally_save_painted(const TallyOutput *output, const TallyRaster *raster,
                            const TallySpill *spill, GError **error);
gboolean tally_save_lines(const TallyOutput *output, GError **error);
gboolean tally_save_turned(const TallyOutput *output, GError **error);
