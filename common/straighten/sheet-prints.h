/* Finds what lies on a plain ground, such as a scanner's lid. Prints may be many and small, show
 * anything, and touch the picture's rim. */
#pragma once

#include "common/straighten/sheet-picture.h"

/* Adds to a list of TallyCandidate. Their merit is their area, and their confidence that of the
 * outline alone. */
gboolean tally_find_prints(const TallySheetPicture *picture, TallyList *candidates, GError **error);
