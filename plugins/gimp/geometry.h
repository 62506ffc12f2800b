/* Results that are not pixels: paths and guides. The caller holds the undo group open. */
#pragma once

#include "plugins/gimp/call.h"

/* Strokes are TallyStroke, in the drawable's pixels. */
void tally_add_path(TallyItem drawable, const GArray *strokes);
void tally_add_guides(TallyItem drawable, const GArray *strokes);
