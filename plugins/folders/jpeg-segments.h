/* The parts of a JPEG that GIMP does not check, or makes up. */
#pragma once

#include "plugins/folders/original.h"

/* GIMP fills the missing part of a JPEG with grey, and succeeds. Its CMYK without a profile is
 * washed out. */
gboolean tally_survey_jpeg(const TallyOriginal *original, GError **error);

/* Gives the JPEG at `path` the original's JFIF resolution, or none, in place of GIMP's default. */
gboolean tally_copy_jpeg_resolution(const TallyOriginal *original, const char *path,
                                    GError **error);
