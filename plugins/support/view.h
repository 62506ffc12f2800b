/* The preview's picture: zoom, panning and the before/after split, in cairo and pointer events
 * alone. */
#pragma once

#include "plugins/support/plug-in.h"

#include <babl/babl.h>

typedef struct {
  const TallyPlugIn *plug_in;
  TallySource *source;         /* in memory */
  const Babl *format;          /* the source's */
  const TallyResults *results; /* or NULL */
  int band;

  int width, height; /* of the drawing area */
  gboolean fit, split;
  double centre_x, centre_y; /* in the source, when it does not fit */
  double split_at;           /* as a share of the width */

  enum { TALLY_DRAG_NOTHING, TALLY_DRAG_PICTURE, TALLY_DRAG_SPLIT } dragging;
  double pointer_x, pointer_y;
  cairo_surface_t *original; /* of the visible pixels */
  TallyRect original_rect;
} TallyView;

void tally_view_init(TallyView *view, const TallyPlugIn *plug_in, TallySource *source,
                     const Babl *format);
void tally_view_clear(TallyView *view);

double tally_view_scale(const TallyView *view);
TallyRect tally_view_visible(const TallyView *view);
void tally_view_draw(TallyView *view, cairo_t *cr);

void tally_view_press(TallyView *view, double x, double y);
/* TRUE if other pixels have come into view. */
gboolean tally_view_drag(TallyView *view, double x, double y);
