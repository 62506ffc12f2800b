/* Makes the turns of a transform in an image. */
#pragma once

#include "plugins/gimp/call.h"

/* Makes the records' turns as one undo step. The result is the drawable itself; or for several
 * sheets a new group with a layer for each, the first at the top; or TALLY_NONE if nothing moves.
 * If it fails, nothing has changed. */
gboolean tally_make_turns(TallyItem drawable, const GPtrArray *records, TallyItem *result,
                          GError **error);

/* The same for a call, which may ask for a copy of the image. */
gboolean tally_apply_turns(TallyCall *call, const GPtrArray *records, GError **error);
