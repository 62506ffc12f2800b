/* The chunks of a PNG that GIMP does not carry: frames, text and the description of colour. */
#pragma once

#include "plugins/folders/original.h"

gboolean tally_survey_png(TallyOriginal *original, GError **error);

/* Gives the PNG at `path` the original's, in place of those that GIMP made up. */
gboolean tally_copy_png_chunks(const TallyOriginal *original, const char *path, GError **error);
