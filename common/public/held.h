/* Arrays in memory of the library's own. */
#pragma once

#include "common/public/arrays.h"

const TallyArray *tally_held_copy(TallyContext *context, const TallyCheckedArray *array,
                                  TallyLocation location, int gpu, const TallyControl *control,
                                  GError **error);
