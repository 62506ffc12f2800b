/* The preview's picture: zoom, panning, handles and the before/after split, in cairo and pointer
 * events alone. */
#pragma once

#include "plugins/dialog/previewer.h"
#include "plugins/dialog/screen-colours.h"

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
  TallyPoint pointer, pressed_at;
  double travelled; /* since the button was pressed */
  TallyGrip grip;   /* that the pointer is on, or holds */
  TallyFigure held; /* as it was on the screen when the button was pressed */

  cairo_surface_t *original, *picture, *tint; /* of the visible pixels; NULL until they are drawn */
  TallyRect original_rect;
} TallyView;

typedef enum { TALLY_MOVED_NOTHING, TALLY_MOVED_PICTURE, TALLY_MOVED_OPTIONS } TallyMoved;

/* Takes the colours. */
void tally_view_init(TallyView *view, const TallyPlugIn *plug_in, TallySource *source,
                     TallyOptions *options, TallyScreenColours *colours);
void tally_view_clear(TallyView *view);

/* Borrows it until the next one. */
void tally_view_show(TallyView *view, const TallyPreviewOutcome *outcome);

/* TRUE if that is a new size. */
gboolean tally_view_resize(TallyView *view, int width, int height);
void tally_view_show_panel(TallyView *view, gboolean shown);

/* One step in or out. Fit is among the steps. */
double tally_view_next_zoom(const TallyView *view, gboolean inwards);
/* Keeps what lies at `fixed` there. TRUE if that is a new zoom. */
gboolean tally_view_zoom(TallyView *view, double zoom, TallyPoint fixed);
double tally_view_scale(const TallyView *view);
TallyRect tally_view_visible(const TallyView *view);
/* Where the picture's top left corner is in the drawing area. */
TallyPoint tally_view_origin(const TallyView *view);
gboolean tally_view_is_on_divider(const TallyView *view, double x);
void tally_view_draw(TallyView *view, cairo_t *cr);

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
