/* The process's renderers, within a limit. An operation takes its own out while it uses it. */
#pragma once

#include "plugins/gegl/renderer.h"

/* NULL if it has none, or has lost it. */
TallyRenderer *tally_cache_take(const void *owner);

/* GIMP makes a new operation to edit a filter, and to export it. This finds a renderer that seems
 * to hold the same picture: one whose operation has gone, or with `from_the_living`, any. */
TallyRenderer *tally_cache_adopt(const char *filter, const TallyInput *input,
                                 gboolean from_the_living);

void tally_cache_put(const void *owner, TallyRenderer *renderer);
void tally_cache_disown(const void *owner);
