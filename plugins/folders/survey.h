/* Tells a file's format, and has that format's reader look at it. */
#pragma once

#include "plugins/folders/original.h"

/* Fails for a file that GIMP would read only in part, or wrongly. */
TallyOriginal *tally_survey_file(const char *path, GError **error);
