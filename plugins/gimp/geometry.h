/* Results that are not pixels: paths, guides and turns. The caller holds the undo group open. */
#pragma once

#include "plugins/gimp/call.h"

/* Strokes are TallyStroke, in the drawable's pixels. */
void tally_add_path(TallyItem drawable, const GArray *strokes);
void tally_add_guides(TallyItem drawable, const GArray *strokes);

/* Makes the turn as one undo step, and sets the call's result. If it fails, nothing has changed. */
gboolean tally_apply_turn(TallyCall *call, const TallyTurn *turn, GError **error);
