#include "plugins/dialog/view.h"

#include <math.h>

enum { MOST_ZOOM = 8 };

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

void tally_view_forget_result(TallyView *view) {
  g_clear_pointer(&view->picture, cairo_surface_destroy);
  g_clear_pointer(&view->tint, cairo_surface_destroy);
}

void tally_view_clear(TallyView *view) {
  g_clear_pointer(&view->colours, tally_screen_colours_free);
  g_clear_pointer(&view->original, cairo_surface_destroy);
  tally_view_forget_result(view);
}

void tally_view_show(TallyView *view, const TallyPreviewOutcome *outcome) {
  view->outcome = outcome;
  view->results = outcome->results;
  tally_view_forget_result(view);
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

gboolean tally_view_fits(const TallyView *view) {
  return view->zoom == TALLY_ZOOM_FIT;
}

gboolean tally_view_shows_outlines(const TallyView *view) {
  return view->results && tally_has_sheets(view->results) && !view->flattens;
}

gboolean tally_view_shows_moved(const TallyView *view) {
  return view->results && view->plug_in->filter->result == TALLY_OUTPUT_TRANSFORM &&
         !tally_view_shows_outlines(view);
}

/* All that there is to see, in the source's pixels. */
static TallyRect extent_of(const TallyView *view) {
  return tally_view_shows_moved(view) ? tally_moved_extent(view->results)
                                      : tally_image_bounds(&view->source->info);
}

static double fitting_scale(const TallyView *view) {
  const TallyRect all = extent_of(view);
  return fmin((double)view->width / all.width, (double)view->height / all.height);
}

double tally_view_scale(const TallyView *view) {
  return tally_view_fits(view) ? fitting_scale(view) : view->zoom;
}

TallyRect tally_view_visible(const TallyView *view) {
  const TallyRect all = extent_of(view);
  if (tally_view_fits(view))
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

TallyViewport tally_view_port(const TallyView *view) {
  return (TallyViewport){tally_view_visible(view), screen_rect(view)};
}

TallyXY tally_view_origin(const TallyView *view) {
  const TallyRect screen = screen_rect(view), visible = tally_view_visible(view);
  const double scale = tally_view_scale(view);
  return (TallyXY){screen.x - visible.x * scale, screen.y - visible.y * scale};
}

TallyXY tally_view_to_source(const TallyView *view, TallyXY on_screen) {
  const TallyXY origin = tally_view_origin(view);
  const double scale = tally_view_scale(view);
  return (TallyXY){(on_screen.x - origin.x) / scale, (on_screen.y - origin.y) / scale};
}

double tally_view_next_zoom(const TallyView *view, gboolean inwards) {
  const double now = tally_view_scale(view), fit = fitting_scale(view);
  const double next = exp2(inwards ? floor(log2(now)) + 1 : ceil(log2(now)) - 1);
  if (fit != now && fmin(now, next) <= fit && fit <= fmax(now, next))
    return TALLY_ZOOM_FIT;
  return (inwards ? next > MOST_ZOOM : next < fmin(fit, 1)) ? view->zoom : next;
}

gboolean tally_view_zoom(TallyView *view, double zoom, TallyXY fixed) {
  const TallyXY held = tally_view_to_source(view, fixed);
  if (zoom == view->zoom)
    return FALSE;
  view->zoom = zoom;
  const double after = tally_view_scale(view);
  view->centre_x = held.x + (view->width / 2.0 - fixed.x) / after;
  view->centre_y = held.y + (view->height / 2.0 - fixed.y) / after;
  return TRUE;
}

gboolean tally_view_figure(const TallyView *view, TallyFigure *figure) {
  if (!view->plug_in->get_figure || tally_view_shows_moved(view) ||
      !view->plug_in->get_figure(view->options, view->results, &view->source->info,
                                 tally_view_to_source(view, view->pointer), figure))
    return FALSE;
  *figure = tally_figure_mapped(*figure, tally_view_scale(view), tally_view_origin(view));
  return TRUE;
}
