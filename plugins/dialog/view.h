/* The state of the preview's picture: what it shows, at which zoom, and where. It knows no toolkit.
 */
#pragma once

#include "plugins/dialog/previewer.h"
#include "plugins/dialog/screen-colours.h"
#include "plugins/dialog/turn-preview.h"

#define TALLY_ZOOM_FIT 0.0

typedef struct {
  const TallyPlugIn *plug_in;
  TallySource *source; /* in memory */
  TallyScreenColours *colours;
  TallyOptions *options;
  const TallyPreviewOutcome *outcome;
  const TallyResults *results; /* the outcome's, or NULL */
  int band;

  int width, height; /* of the drawing area, less any panel */
  TallyRect panel;
  gboolean has_panel, split, tinted;
  gboolean flattens;         /* it shows sheets as they will be, and not their outlines */
  double zoom;               /* a power of two, or TALLY_ZOOM_FIT */
  double centre_x, centre_y; /* in the source, when it does not fit */
  double split_at;           /* as a share of the width */

  enum {
    TALLY_DRAG_NOTHING,
    TALLY_DRAG_PICTURE,
    TALLY_DRAG_SPLIT,
    TALLY_DRAG_FIGURE,
    TALLY_DRAG_LINE
  } dragging;
  TallyXY pointer, pressed_at;
  double travelled; /* since the button was pressed */
  TallyGrip grip;   /* that the pointer is on, or holds */
  TallyFigure held; /* as it was on the screen when the button was pressed */

  cairo_surface_t *original, *picture, *tint; /* of the visible pixels; NULL until they are drawn */
  TallyRect original_rect;
} TallyView;

/* Takes the colours. */
void tally_view_init(TallyView *view, const TallyPlugIn *plug_in, TallySource *source,
                     TallyOptions *options, TallyScreenColours *colours);
void tally_view_clear(TallyView *view);

/* Borrows it until the next one. */
void tally_view_show(TallyView *view, const TallyPreviewOutcome *outcome);
/* Drops what was drawn of the outcome. */
void tally_view_forget_result(TallyView *view);

/* TRUE if that is a new size. */
gboolean tally_view_resize(TallyView *view, int width, int height);
void tally_view_show_panel(TallyView *view, gboolean shown);

/* One step in or out. Fit is among the steps. */
double tally_view_next_zoom(const TallyView *view, gboolean inwards);
/* Keeps what lies at `fixed` there. TRUE if that is a new zoom. */
gboolean tally_view_zoom(TallyView *view, double zoom, TallyXY fixed);
gboolean tally_view_fits(const TallyView *view);
double tally_view_scale(const TallyView *view);
TallyRect tally_view_visible(const TallyView *view);
TallyViewport tally_view_port(const TallyView *view);
/* Where the picture's top left corner is in the drawing area. */
TallyXY tally_view_origin(const TallyView *view);
/* From the drawing area to the source's pixels, counted from that corner. */
TallyXY tally_view_to_source(const TallyView *view, TallyXY on_screen);

/* Of a transform it shows either the sheets' outlines on the source, or the result. */
gboolean tally_view_shows_outlines(const TallyView *view);
gboolean tally_view_shows_moved(const TallyView *view);

/* The handles, in the drawing area. FALSE if there are none. */
gboolean tally_view_figure(const TallyView *view, TallyFigure *figure);
