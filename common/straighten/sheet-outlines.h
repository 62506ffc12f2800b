/* Joins straight steps into outlines. This finds a sheet on any desk, and from any angle. */
#pragma once

#include "common/straighten/sheet-picture.h"

/* Adds the most complete ones to a list of TallyCandidate. Their confidence is that of the outline
 * alone, whatever lies inside it. */
gboolean tally_find_outlines(const TallySheetPicture *picture, TallyList *candidates,
                             GError **error);
