/* Refuses an EXR of which GIMP would read only a part. */
#pragma once

#include "plugins/folders/original.h"

gboolean tally_survey_exr(TallyOriginal *original, GError **error);
