/* Finds a TIFF's pages, and refuses what GIMP would skip or misread. */
#pragma once

#include "plugins/folders/original.h"

gboolean tally_survey_tiff(TallyOriginal *original, GError **error);
