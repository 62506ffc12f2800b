#include "plugins/dialog/view.h"

#include "common/base/text.h"
#include "plugins/dialog/composite.h"
#include "plugins/dialog/sampled.h"
#include "plugins/dialog/turn-preview.h"
#include "plugins/gimp/selecting.h"
#include "plugins/gimp/turn-layout.h"

#include <math.h>

enum { CHECK = 8, GRAB_REACH = 12, CLICK_REACH = 4, MARK_RADIUS = 9, MOST_ZOOM = 8 };
enum { SHORTEST_LINE = 16 }; /* a shorter drag is a slip of the hand */

void tally_view_init(TallyView *view, const TallyPlugIn *plug_in, TallySource *source,
                     TallyOptions *options, TallyScreenColours *colours) {
  *view = (TallyView){.plug_in = plug_in,
                      .source = source,
                      .colours = colours,
                      .options = options,
                      .band = plug_in->band_at ? -1 : 0,
                      .width = 1,
                      .height = 1,
                      .zoom = TALLY_ZOOM_FIT,
                      .centre_x = source->info.width / 2.0,
                      .centre_y = source->info.height / 2.0,
                      .split_at = 0.5};
}

static void forget_result(TallyView *view) {
  g_clear_pointer(&view->picture, cairo_surface_destroy);
  g_clear_pointer(&view->tint, cairo_surface_destroy);
}

void tally_view_clear(TallyView *view) {
  g_clear_pointer(&view->colours, tally_screen_colours_free);
  g_clear_pointer(&view->original, cairo_surface_destroy);
  forget_result(view);
}

void tally_view_show(TallyView *view, const TallyPreviewOutcome *outcome) {
  view->outcome = outcome;
  view->results = outcome->results;
  forget_result(view);
}

gboolean tally_view_resize(TallyView *view, int width, int height) {
  const int panel = view->has_panel ? width / 3 : 0;
  const gboolean changed = width - panel != view->width || height != view->height;
  view->width = width - panel;
  view->height = height;
  view->panel = (TallyRect){view->width, 0, panel, height};
  return changed;
}

void tally_view_show_panel(TallyView *view, gboolean shown) {
  view->has_panel = shown;
  view->band = -1;
  tally_view_resize(view, view->width + view->panel.width, view->height);
}

static gboolean fits(const TallyView *view) {
  return view->zoom == TALLY_ZOOM_FIT;
}

static gboolean shows_outlines(const TallyView *view) {
  return view->results && tally_has_sheets(view->results) && !view->flattens;
}

static gboolean shows_moved(const TallyView *view) {
  return view->results && view->plug_in->filter->result == TALLY_OUTPUT_TRANSFORM &&
         !shows_outlines(view);
}

/* All that there is to see, in the source's pixels. */
static TallyRect extent_of(const TallyView *view) {
  return shows_moved(view) ? tally_moved_extent(view->results)
                           : tally_image_bounds(&view->source->info);
}

static double fitting_scale(const TallyView *view) {
  const TallyRect all = extent_of(view);
  return fmin((double)view->width / all.width, (double)view->height / all.height);
}

double tally_view_scale(const TallyView *view) {
  return fits(view) ? fitting_scale(view) : view->zoom;
}

TallyRect tally_view_visible(const TallyView *view) {
  const TallyRect all = extent_of(view);
  if (fits(view))
    return all;
  const int width = CLAMP((int)(view->width / view->zoom), 1, all.width),
            height = CLAMP((int)(view->height / view->zoom), 1, all.height);
  const int x = (int)(view->centre_x - width / 2.0), y = (int)(view->centre_y - height / 2.0);
  return (TallyRect){CLAMP(x, all.x, all.x + all.width - width),
                     CLAMP(y, all.y, all.y + all.height - height), width, height};
}

/* Where the visible pixels are in the drawing area. */
static TallyRect screen_rect(const TallyView *view) {
  const TallyRect visible = tally_view_visible(view);
  const int width = (int)fmax(1, round(visible.width * tally_view_scale(view)));
  const int height = (int)fmax(1, round(visible.height * tally_view_scale(view)));
  return (TallyRect){(view->width - width) / 2, (view->height - height) / 2, width, height};
}

static TallyViewport viewport_of(const TallyView *view) {
  return (TallyViewport){tally_view_visible(view), screen_rect(view)};
}

TallyPoint tally_view_origin(const TallyView *view) {
  const TallyRect screen = screen_rect(view), visible = tally_view_visible(view);
  const double scale = tally_view_scale(view);
  return (TallyPoint){screen.x - visible.x * scale, screen.y - visible.y * scale};
}

double tally_view_next_zoom(const TallyView *view, gboolean inwards) {
  const double now = tally_view_scale(view), fit = fitting_scale(view);
  const double next = exp2(inwards ? floor(log2(now)) + 1 : ceil(log2(now)) - 1);
  if (fit != now && fmin(now, next) <= fit && fit <= fmax(now, next))
    return TALLY_ZOOM_FIT;
  return (inwards ? next > MOST_ZOOM : next < fmin(fit, 1)) ? view->zoom : next;
}

gboolean tally_view_zoom(TallyView *view, double zoom, TallyPoint fixed) {
  const TallyPoint origin = tally_view_origin(view);
  const double before = tally_view_scale(view);
  if (zoom == view->zoom)
    return FALSE;
  view->zoom = zoom;
  const double after = tally_view_scale(view);
  view->centre_x = (fixed.x - origin.x) / before + (view->width / 2.0 - fixed.x) / after;
  view->centre_y = (fixed.y - origin.y) / before + (view->height / 2.0 - fixed.y) / after;
  return TRUE;
}

/* On the screen. FALSE if there is none. */
static gboolean get_figure(const TallyView *view, TallyFigure *figure) {
  const TallyPoint origin = tally_view_origin(view);
  const double scale = tally_view_scale(view);
  const TallyPoint pointer = {(view->pointer.x - origin.x) / scale,
                              (view->pointer.y - origin.y) / scale};
  if (!view->plug_in->get_figure || shows_moved(view) ||
      !view->plug_in->get_figure(view->options, view->results, &view->source->info, pointer,
                                 figure))
    return FALSE;
  *figure = tally_figure_mapped(*figure, scale, origin);
  return TRUE;
}

static void set_figure(const TallyView *view, TallyFigure on_screen, TallyGrip moved) {
  const TallyPoint origin = tally_view_origin(view);
  const double scale = tally_view_scale(view);
  const TallyFigure figure =
      tally_figure_mapped(on_screen, 1 / scale, (TallyPoint){-origin.x / scale, -origin.y / scale});
  view->plug_in->set_figure(view->options, &view->source->info, &figure, moved);
}

static void update_original(TallyView *view, TallyRect screen) {
  const TallyRect visible = tally_view_visible(view);
  if (!view->original || !tally_rect_equal(visible, view->original_rect) ||
      cairo_image_surface_get_width(view->original) != screen.width ||
      cairo_image_surface_get_height(view->original) != screen.height) {
    g_clear_pointer(&view->original, cairo_surface_destroy);
    view->original = shows_moved(view)
                         ? tally_unmoved_surface(view->colours, view->source, viewport_of(view))
                         : tally_original_surface(view->colours, view->source, visible, screen);
    forget_result(view);
    view->original_rect = visible;
  }
}

static void paint_on_checks(cairo_t *cr, cairo_surface_t *surface, TallyRect screen) {
  cairo_set_source_rgb(cr, 0.6, 0.6, 0.6);
  cairo_paint(cr);
  for (int y = 0; y < screen.height; y += CHECK)
    for (int x = y % (2 * CHECK); x < screen.width; x += 2 * CHECK)
      cairo_rectangle(cr, screen.x + x, screen.y + y, CHECK, CHECK);
  cairo_set_source_rgb(cr, 0.4, 0.4, 0.4);
  cairo_fill(cr);
  cairo_set_source_surface(cr, surface, screen.x, screen.y);
  cairo_paint(cr);
}

/* Until the next result, the original shows where zooming or panning has gone beyond this one. */
static void clip_to_result(const TallyView *view, cairo_t *cr, TallyRect screen) {
  const TallyJob *job = view->results->job;
  const TallyRect visible =
      tally_shrunk_rect(view->original_rect, &view->source->info, &job->source->info);
  const double across = (double)screen.width / visible.width,
               down = (double)screen.height / visible.height;
  cairo_rectangle(cr, screen.x + round((job->region.x - visible.x) * across),
                  screen.y + round((job->region.y - visible.y) * down),
                  round(job->region.width * across), round(job->region.height * down));
  cairo_clip(cr);
}

static void paint_picture(TallyView *view, cairo_t *cr, TallyRect screen) {
  if (!view->picture) {
    view->picture = tally_result_surface(view->colours, view->source, view->outcome,
                                         view->original_rect, screen);
    view->tint = tally_tint_surface(view->source, view->outcome, view->original_rect, screen);
  }
  clip_to_result(view, cr, screen);
  paint_on_checks(cr, view->picture, screen);
  if (view->tinted && view->tint) {
    cairo_set_source_rgba(cr, 1, 0, 0.6, 0.4); /* a colour that few scenes have */
    cairo_mask_surface(cr, view->tint, screen.x, screen.y);
  }
}

/* As GIMP's Quick Mask does, it tints what is not selected. */
static void paint_mask(TallyView *view, cairo_t *cr, TallyRect screen) {
  if (!tally_options_check(view->options, NULL)) /* the sample that it came from is gone */
    return;
  if (!view->tint)
    view->tint = tally_tint_surface(view->source, view->outcome, view->original_rect, screen);
  clip_to_result(view, cr, screen);
  cairo_push_group(cr);
  cairo_set_source_rgba(cr, 0.7, 0, 0.55, 0.6);
  cairo_paint(cr);
  cairo_set_operator(cr, CAIRO_OPERATOR_CLEAR);
  cairo_mask_surface(cr, view->tint, screen.x, screen.y);
  cairo_pop_group_to_source(cr);
  cairo_paint(cr);
}

static void paint_moved(TallyView *view, cairo_t *cr) {
  const TallyViewport port = viewport_of(view);
  if (!view->picture)
    view->picture = tally_moved_surface(view->colours, view->results, port);
  paint_on_checks(cr, view->picture, port.screen);
  tally_mark_moved(cr, view->results, port);
}

static void draw_result(TallyView *view, cairo_t *cr, TallyRect screen, double left) {
  const TallyRect visible = tally_view_visible(view);
  cairo_save(cr);
  cairo_rectangle(cr, left, 0, view->width - left, view->height);
  cairo_clip(cr);
  if (shows_moved(view))
    paint_moved(view, cr);
  else if (shows_outlines(view))
    tally_mark_sheets(cr, view->results, viewport_of(view));
  else if (tally_makes_mask(view->plug_in))
    paint_mask(view, cr, screen);
  else if (!view->plug_in->draw_over)
    paint_picture(view, cr, screen);
  cairo_translate(cr, screen.x, screen.y);
  cairo_scale(cr, (double)screen.width / visible.width, (double)screen.height / visible.height);
  cairo_translate(cr, -visible.x, -visible.y);
  if (view->plug_in->draw_over)
    view->plug_in->draw_over(cr, view->results, view->band);
  cairo_restore(cr);
}

static void draw_divider(const TallyView *view, cairo_t *cr, double x) {
  for (int width = 3; width > 0; width -= 2) {
    cairo_set_source_rgb(cr, width == 1, width == 1, width == 1);
    cairo_rectangle(cr, x - (width - 1) / 2.0, 0, width, view->height);
    cairo_fill(cr);
    cairo_arc(cr, x + 0.5, view->height / 2.0, 5 + width / 2.0, 0, 2 * G_PI);
    cairo_fill(cr);
  }
}

static void mark_spot(const TallyView *view, cairo_t *cr, TallyRect screen) {
  const TallyRect visible = tally_view_visible(view);
  double spot[2];
  if (!view->plug_in->clicked ||
      !tally_parse_numbers(tally_options_text(view->options, view->plug_in->clicked), 2, spot))
    return;
  for (int width = 3; width > 0; width -= 2) {
    cairo_set_source_rgb(cr, width == 1, width == 1, width == 1);
    cairo_set_line_width(cr, width);
    cairo_arc(cr, screen.x + (spot[0] + 0.5 - visible.x) * screen.width / visible.width,
              screen.y + (spot[1] + 0.5 - visible.y) * screen.height / visible.height, MARK_RADIUS,
              0, 2 * G_PI);
    cairo_stroke(cr);
  }
}

void tally_view_draw(TallyView *view, cairo_t *cr) {
  const TallyRect screen = screen_rect(view);
  const double split = view->split ? round(view->split_at * view->width) : 0;
  cairo_set_source_rgb(cr, 0.16, 0.16, 0.16);
  cairo_paint(cr);
  if (view->plug_in->draw_chart) {
    if (view->results)
      view->plug_in->draw_chart(cr, view->results, view->width, view->height);
    return;
  }
  if (view->results && view->has_panel)
    view->plug_in->draw_beside(cr, view->results, view->panel, view->band);
  cairo_save(cr);
  cairo_rectangle(cr, screen.x, screen.y, screen.width, screen.height);
  cairo_clip(cr);
  update_original(view, screen);
  paint_on_checks(cr, view->original, screen);
  if (view->results)
    draw_result(view, cr, screen, split);
  mark_spot(view, cr, screen);
  if (view->split)
    draw_divider(view, cr, split);
  cairo_restore(cr);
  TallyFigure figure;
  if (get_figure(view, &figure))
    tally_figure_draw(cr, &figure, view->grip);
  if (view->dragging == TALLY_DRAG_LINE)
    tally_draw_dragged_line(cr, view->pressed_at, view->pointer);
}

gboolean tally_view_is_on_divider(const TallyView *view, double x) {
  return view->split && fabs(x - view->split_at * view->width) < GRAB_REACH;
}

/* The figure takes a drag away from its handles only if nothing else has a use for it. */
static TallyGrip grip_at(const TallyView *view, TallyPoint pointer) {
  TallyFigure figure;
  return get_figure(view, &figure)
             ? tally_figure_grip_at(&figure, pointer, fits(view) && !view->split)
             : TALLY_GRIP_NONE;
}

static gboolean takes_line(const TallyView *view) {
  return shows_moved(view) && view->plug_in->takes_line && view->plug_in->takes_line(view->options);
}

void tally_view_press(TallyView *view, double x, double y) {
  const TallyRect visible = tally_view_visible(view);
  view->pressed_at = view->pointer = (TallyPoint){x, y};
  view->grip = grip_at(view, view->pointer);
  if (view->grip != TALLY_GRIP_NONE && get_figure(view, &view->held))
    view->dragging = TALLY_DRAG_FIGURE;
  else if (tally_view_is_on_divider(view, x) || (view->split && fits(view)))
    view->dragging = TALLY_DRAG_SPLIT;
  else if (!fits(view))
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
  view->pointer = (TallyPoint){x, y};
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

gboolean tally_view_end_line(TallyView *view) {
  const TallyPoint from = view->pressed_at, to = view->pointer;
  if (view->dragging != TALLY_DRAG_LINE || view->travelled == 0 || !takes_line(view) ||
      hypot(to.x - from.x, to.y - from.y) < SHORTEST_LINE)
    return FALSE;
  view->plug_in->set_line(view->options, view->results,
                          tally_unmoved_point(view->results, viewport_of(view), from),
                          tally_unmoved_point(view->results, viewport_of(view), to));
  return TRUE;
}

gboolean tally_view_release(TallyView *view, double x, double y, int spot[2]) {
  const TallyRect screen = screen_rect(view), visible = tally_view_visible(view);
  view->dragging = TALLY_DRAG_NOTHING;
  spot[0] = visible.x + (int)floor((x - screen.x) * visible.width / screen.width);
  spot[1] = visible.y + (int)floor((y - screen.y) * visible.height / screen.height);
  return view->travelled < CLICK_REACH && tally_rect_contains(visible, spot[0], spot[1]);
}

gboolean tally_view_centre_figure(TallyView *view, const int spot[2]) {
  const TallyPoint origin = tally_view_origin(view);
  const double scale = tally_view_scale(view);
  TallyFigure figure;
  if (!get_figure(view, &figure))
    return FALSE;
  /* A click on a handle was meant as a drag. */
  if (tally_figure_grip_at(&figure, view->pointer, FALSE) == TALLY_GRIP_NONE) {
    figure.centre =
        (TallyPoint){origin.x + (spot[0] + 0.5) * scale, origin.y + (spot[1] + 0.5) * scale};
    set_figure(view, figure, TALLY_GRIP_CENTRE);
  }
  return TRUE;
}

gboolean tally_view_point(TallyView *view, double x, double y) {
  const int band = view->band;
  const TallyGrip grip = view->grip;
  if (view->results && view->has_panel)
    view->band = view->plug_in->band_at(view->results, view->panel, x, y);
  view->pointer = (TallyPoint){x, y};
  view->grip = grip_at(view, view->pointer);
  /* The handles go to the nearest outline. */
  return view->band != band || view->grip != grip || shows_outlines(view);
}
