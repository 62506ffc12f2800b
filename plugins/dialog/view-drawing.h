/* Draws the preview: the source, the result beyond the split, and the handles. */
#pragma once

#include "plugins/dialog/view.h"

void tally_view_draw(TallyView *view, cairo_t *cr);
