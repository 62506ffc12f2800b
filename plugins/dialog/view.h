/* The preview's picture: zoom, panning and the before/after split, in cairo and pointer events
 * alone. */
#pragma once

#include "plugins/dialog/screen-colours.h"
#include "plugins/gimp/plug-in.h"

typedef struct {
  const TallyPlugIn *plug_in;
  TallySource *source; /* in memory */
  TallyScreenColours *colours;
  const TallyOptions *options;
  const TallyResults *results; /* or NULL */
  int band;

  int width, height; /* of the drawing area, less any panel */
  TallyRect panel;
  gboolean fit, split;
  double centre_x, centre_y; /* in the source, when it does not fit */
  double split_at;           /* as a share of the width */

  enum { TALLY_DRAG_NOTHING, TALLY_DRAG_PICTURE, TALLY_DRAG_SPLIT } dragging;
  double pointer_x, pointer_y;
  double travelled;          /* since the button was pressed */
  cairo_surface_t *original; /* of the visible pixels */
  TallyRect original_rect;
} TallyView;

/* Takes the colours. */
void tally_view_init(TallyView *view, const TallyPlugIn *plug_in, TallySource *source,
                     const TallyOptions *options, TallyScreenColours *colours);
void tally_view_clear(TallyView *view);

/* TRUE if that is a new size. */
gboolean tally_view_resize(TallyView *view, int width, int height);
double tally_view_scale(const TallyView *view);
TallyRect tally_view_visible(const TallyView *view);
void tally_view_draw(TallyView *view, cairo_t *cr);

void tally_view_press(TallyView *view, double x, double y);
/* TRUE if other pixels have come into view. */
gboolean tally_view_drag(TallyView *view, double x, double y);
/* TRUE if it was a click on the picture, and not a drag; then `spot` is that pixel. */
gboolean tally_view_release(TallyView *view, double x, double y, int spot[2]);
/* With no button down. TRUE if the drawing has changed. */
gboolean tally_view_point(TallyView *view, double x, double y);
