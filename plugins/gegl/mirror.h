/* Keeps an array equal to an operation's input. GEGL often calls a whole layer changed when nothing
 * has, so what is read is compared with what was there. */
#pragma once

#include "plugins/gegl/frame.h"
#include "plugins/gegl/tiles.h"

typedef struct {
  TallyFrame frame;
  const Babl *format;
  TallyTiles *stale; /* what may have changed since it was read */
} TallyInput;

/* Reads the stale tiles that `within` touches, and adds those that differ to `changed`. */
void tally_mirror_refresh(const TallyArray *mirror, const TallyInput *input, TallyRegion within,
                          TallyTiles *changed);

/* Reads everything, for an array that holds nothing yet. */
void tally_mirror_fill(const TallyArray *mirror, const TallyInput *input);
