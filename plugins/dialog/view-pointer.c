#include "plugins/dialog/view-pointer.h"

#include <math.h>

enum { GRAB_REACH = 12, CLICK_REACH = 4 };
enum { SHORTEST_LINE = 16 }; /* a shorter drag is a slip of the hand */

static void set_figure(const TallyView *view, TallyFigure on_screen, TallyGrip moved) {
  const TallyXY origin = tally_view_origin(view);
  const double scale = tally_view_scale(view);
  const TallyFigure figure =
      tally_figure_mapped(on_screen, 1 / scale, (TallyXY){-origin.x / scale, -origin.y / scale});
  view->plug_in->set_figure(view->options, &view->source->info, &figure, moved);
}

gboolean tally_view_is_on_divider(const TallyView *view, double x) {
  return view->split && fabs(x - view->split_at * view->width) < GRAB_REACH;
}

/* The figure takes a drag away from its handles only if nothing else has a use for it. */
static TallyGrip grip_at(const TallyView *view, TallyXY pointer) {
  TallyFigure figure;
  return tally_view_figure(view, &figure)
             ? tally_figure_grip_at(&figure, pointer, tally_view_fits(view) && !view->split)
             : TALLY_GRIP_NONE;
}

static gboolean takes_line(const TallyView *view) {
  return tally_view_shows_moved(view) && view->plug_in->takes_line &&
         view->plug_in->takes_line(view->options);
}

void tally_view_press(TallyView *view, double x, double y) {
  const TallyRect visible = tally_view_visible(view);
  view->pressed_at = view->pointer = (TallyXY){x, y};
  view->grip = grip_at(view, view->pointer);
  if (view->grip != TALLY_GRIP_NONE && tally_view_figure(view, &view->held))
    view->dragging = TALLY_DRAG_FIGURE;
  else if (tally_view_is_on_divider(view, x) || (view->split && tally_view_fits(view)))
    view->dragging = TALLY_DRAG_SPLIT;
  else if (!tally_view_fits(view))
    view->dragging = TALLY_DRAG_PICTURE;
  else
    view->dragging = takes_line(view) ? TALLY_DRAG_LINE : TALLY_DRAG_NOTHING;
  view->travelled = 0;
  view->centre_x = visible.x + visible.width / 2.0;
  view->centre_y = visible.y + visible.height / 2.0;
}

TallyMoved tally_view_drag(TallyView *view, double x, double y, gboolean in_steps) {
  const double across = x - view->pointer.x, down = y - view->pointer.y;
  if (view->travelled == 0 && in_steps && takes_line(view))
    view->dragging = TALLY_DRAG_LINE;
  view->travelled += hypot(across, down);
  view->pointer = (TallyXY){x, y};
  if (view->dragging == TALLY_DRAG_FIGURE && view->travelled >= CLICK_REACH) {
    set_figure(
        view,
        tally_figure_dragged(view->held, view->grip, view->pressed_at, view->pointer, in_steps),
        view->grip);
    return TALLY_MOVED_OPTIONS;
  }
  if (view->dragging == TALLY_DRAG_SPLIT)
    view->split_at = CLAMP(x / view->width, 0, 1);
  if (view->dragging != TALLY_DRAG_PICTURE)
    return TALLY_MOVED_NOTHING;
  view->centre_x -= across / view->zoom;
  view->centre_y -= down / view->zoom;
  return TALLY_MOVED_PICTURE;
}

/* In the source. A line that lies mostly left of the split was drawn on the source itself. */
static TallyXY line_end(const TallyView *view, TallyXY end) {
  const double middle = (view->pressed_at.x + view->pointer.x) / 2;
  return view->split && middle < view->split_at * view->width
             ? tally_view_to_source(view, end)
             : tally_unmoved_point(view->results, tally_view_port(view), end);
}

gboolean tally_view_end_line(TallyView *view) {
  const TallyXY from = view->pressed_at, to = view->pointer;
  if (view->dragging != TALLY_DRAG_LINE || view->travelled == 0 || !takes_line(view) ||
      tally_distance(from, to) < SHORTEST_LINE)
    return FALSE;
  view->plug_in->set_line(view->options, view->results, line_end(view, from), line_end(view, to));
  return TRUE;
}

gboolean tally_view_release(TallyView *view, double x, double y, int spot[2]) {
  const TallyRect screen = tally_view_port(view).screen, visible = tally_view_visible(view);
  view->dragging = TALLY_DRAG_NOTHING;
  spot[0] = visible.x + (int)floor((x - screen.x) * visible.width / screen.width);
  spot[1] = visible.y + (int)floor((y - screen.y) * visible.height / screen.height);
  return view->travelled < CLICK_REACH && tally_rect_contains(visible, spot[0], spot[1]);
}

gboolean tally_view_centre_figure(TallyView *view, const int spot[2]) {
  const TallyXY origin = tally_view_origin(view);
  const double scale = tally_view_scale(view);
  TallyFigure figure;
  if (!tally_view_figure(view, &figure))
    return FALSE;
  /* A click on a handle was meant as a drag. */
  if (tally_figure_grip_at(&figure, view->pointer, FALSE) == TALLY_GRIP_NONE) {
    figure.centre =
        (TallyXY){origin.x + (spot[0] + 0.5) * scale, origin.y + (spot[1] + 0.5) * scale};
    set_figure(view, figure, TALLY_GRIP_CENTRE);
  }
  return TRUE;
}

gboolean tally_view_point(TallyView *view, double x, double y) {
  const int band = view->band;
  const TallyGrip grip = view->grip;
  if (view->results && view->has_panel)
    view->band = view->plug_in->band_at(view->results, view->panel, x, y);
  view->pointer = (TallyXY){x, y};
  view->grip = grip_at(view, view->pointer);
  /* The handles go to the nearest outline. */
  return view->band != band || view->grip != grip || tally_view_shows_outlines(view);
}
