/* What the pointer does in the preview: it pans, moves the split, and drags handles and lines. */
#pragma once

#include "plugins/dialog/view.h"

typedef enum { TALLY_MOVED_NOTHING, TALLY_MOVED_PICTURE, TALLY_MOVED_OPTIONS } TallyMoved;

gboolean tally_view_is_on_divider(const TallyView *view, double x);

void tally_view_press(TallyView *view, double x, double y);
/* `in_steps` turns handles by fixed angles, and drags out a line where one can be. */
TallyMoved tally_view_drag(TallyView *view, double x, double y, gboolean in_steps);
/* Before the release. TRUE if a line was dragged out, which has set the options. */
gboolean tally_view_end_line(TallyView *view);
/* TRUE if it was a click on the picture, and not a drag; then `spot` is that pixel. */
gboolean tally_view_release(TallyView *view, double x, double y, int spot[2]);
/* Moves the handles to a pixel. FALSE if there are none. */
gboolean tally_view_centre_figure(TallyView *view, const int spot[2]);
/* With no button down. TRUE if the drawing has changed. */
gboolean tally_view_point(TallyView *view, double x, double y);
