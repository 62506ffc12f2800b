#include "plugins/dialog/view.h"

#include "common/base/text.h"
#include "plugins/dialog/sampled.h"

#include <math.h>

enum { CHECK = 8, GRAB_REACH = 12, CLICK_REACH = 4, MARK_RADIUS = 9 };

void tally_view_init(TallyView *view, const TallyPlugIn *plug_in, TallySource *source,
                     const TallyOptions *options, TallyScreenColours *colours) {
  *view = (TallyView){.plug_in = plug_in,
                      .source = source,
                      .colours = colours,
                      .options = options,
                      .band = plug_in->band_at ? -1 : 0,
                      .width = 1,
                      .height = 1,
                      .fit = TRUE,
                      .centre_x = source->info.width / 2.0,
                      .centre_y = source->info.height / 2.0,
                      .split_at = 0.5};
}

void tally_view_clear(TallyView *view) {
  g_clear_pointer(&view->colours, tally_screen_colours_free);
  g_clear_pointer(&view->original, cairo_surface_destroy);
}

gboolean tally_view_resize(TallyView *view, int width, int height) {
  const int panel = view->plug_in->draw_beside ? width / 3 : 0;
  const gboolean changed = width - panel != view->width || height != view->height;
  view->width = width - panel;
  view->height = height;
  view->panel = (TallyRect){view->width, 0, panel, height};
  return changed;
}

double tally_view_scale(const TallyView *view) {
  const TallyImageInfo *info = &view->source->info;
  return view->fit ? fmin((double)view->width / info->width, (double)view->height / info->height)
                   : 1;
}

TallyRect tally_view_visible(const TallyView *view) {
  const TallyImageInfo *info = &view->source->info;
  if (view->fit)
    return tally_image_bounds(info);
  const int width = MIN(view->width, info->width), height = MIN(view->height, info->height);
  const int x = (int)(view->centre_x - width / 2.0), y = (int)(view->centre_y - height / 2.0);
  return (TallyRect){CLAMP(x, 0, info->width - width), CLAMP(y, 0, info->height - height), width,
                     height};
}

/* Where the visible pixels are in the drawing area. */
static TallyRect screen_rect(const TallyView *view) {
  const TallyRect visible = tally_view_visible(view);
  const int width = (int)fmax(1, round(visible.width * tally_view_scale(view)));
  const int height = (int)fmax(1, round(visible.height * tally_view_scale(view)));
  return (TallyRect){(view->width - width) / 2, (view->height - height) / 2, width, height};
}

static cairo_surface_t *render(const TallyView *view, TallySource *source, TallyRect rect,
                               TallyRect screen) {
  TallyImageInfo shown = source->info;
  shown.width = screen.width;
  shown.height = screen.height;
  g_autofree void *pixels = g_malloc_n(tally_rect_area(screen), tally_pixel_size(&shown));
  tally_sample_pixels(source, rect, screen.width, screen.height, pixels);
  return tally_screen_surface(view->colours, &shown, pixels);
}

static void update_original(TallyView *view, TallyRect screen) {
  const TallyRect visible = tally_view_visible(view);
  if (!view->original || memcmp(&visible, &view->original_rect, sizeof visible) != 0 ||
      cairo_image_surface_get_width(view->original) != screen.width ||
      cairo_image_surface_get_height(view->original) != screen.height) {
    g_clear_pointer(&view->original, cairo_surface_destroy);
    view->original = render(view, view->source, visible, screen);
    view->original_rect = visible;
  }
}

static void paint_checks(cairo_t *cr, TallyRect screen) {
  cairo_set_source_rgb(cr, 0.6, 0.6, 0.6);
  cairo_paint(cr);
  for (int y = 0; y < screen.height; y += CHECK)
    for (int x = y % (2 * CHECK); x < screen.width; x += 2 * CHECK)
      cairo_rectangle(cr, screen.x + x, screen.y + y, CHECK, CHECK);
  cairo_set_source_rgb(cr, 0.4, 0.4, 0.4);
  cairo_fill(cr);
}

static void paint_picture(const TallyView *view, cairo_t *cr, TallyRect screen) {
  /* The result may have been made from a shrunk picture. */
  const TallyImageInfo *made = &view->results->job->source->info, *whole = &view->source->info;
  const TallyRect visible = view->original_rect;
  const double across = (double)made->width / whole->width,
               down = (double)made->height / whole->height;
  const TallyRect rect = tally_rect_intersect(
      (TallyRect){(int)(visible.x * across), (int)(visible.y * down),
                  (int)ceil(visible.width * across), (int)ceil(visible.height * down)},
      tally_image_bounds(made));
  g_autoptr(TallySource) layer =
      tally_picture_layer_new(view->results->rasters->pdata[0], made->width, made->height);
  g_autoptr(cairo_surface_t) surface = render(view, layer, rect, screen);
  paint_checks(cr, screen);
  cairo_set_source_surface(cr, surface, screen.x, screen.y);
  cairo_paint(cr);
}

static void paint_original(const TallyView *view, cairo_t *cr, TallyRect screen, double degrees) {
  paint_checks(cr, screen);
  const TallyRect visible = view->original_rect;
  const double centre_x =
      (view->source->info.width / 2.0 - visible.x) * screen.width / visible.width;
  const double centre_y =
      (view->source->info.height / 2.0 - visible.y) * screen.height / visible.height;
  cairo_save(cr);
  cairo_translate(cr, screen.x + centre_x, screen.y + centre_y);
  cairo_rotate(cr, degrees * (G_PI / 180));
  cairo_set_source_surface(cr, view->original, -centre_x, -centre_y);
  cairo_paint(cr);
  cairo_restore(cr);
}

static void draw_result(const TallyView *view, cairo_t *cr, TallyRect screen, double left) {
  const TallyRect visible = tally_view_visible(view);
  cairo_save(cr);
  cairo_rectangle(cr, left, 0, view->width - left, view->height);
  cairo_clip(cr);
  if (!view->plug_in->draw_over)
    paint_picture(view, cr, screen);
  if (view->plug_in->preview_turn)
    paint_original(view, cr, screen, view->plug_in->preview_turn(view->results));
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
  if (view->results && view->plug_in->draw_beside)
    view->plug_in->draw_beside(cr, view->results, view->panel, view->band);
  cairo_rectangle(cr, screen.x, screen.y, screen.width, screen.height);
  cairo_clip(cr);
  update_original(view, screen);
  paint_original(view, cr, screen, 0);
  if (view->results)
    draw_result(view, cr, screen, split);
  mark_spot(view, cr, screen);
  if (view->split)
    draw_divider(view, cr, split);
}

void tally_view_press(TallyView *view, double x, double y) {
  const TallyRect visible = tally_view_visible(view);
  const gboolean on_split =
      view->split && (view->fit || fabs(x - view->split_at * view->width) < GRAB_REACH);
  view->dragging = on_split    ? TALLY_DRAG_SPLIT
                   : view->fit ? TALLY_DRAG_NOTHING
                               : TALLY_DRAG_PICTURE;
  view->pointer_x = x;
  view->pointer_y = y;
  view->travelled = 0;
  view->centre_x = visible.x + visible.width / 2.0;
  view->centre_y = visible.y + visible.height / 2.0;
}

gboolean tally_view_drag(TallyView *view, double x, double y) {
  const double across = x - view->pointer_x, down = y - view->pointer_y;
  view->travelled += hypot(across, down);
  view->pointer_x = x;
  view->pointer_y = y;
  if (view->dragging == TALLY_DRAG_SPLIT)
    view->split_at = CLAMP(x / view->width, 0, 1);
  if (view->dragging != TALLY_DRAG_PICTURE)
    return FALSE;
  view->centre_x -= across;
  view->centre_y -= down;
  return TRUE;
}

gboolean tally_view_release(TallyView *view, double x, double y, int spot[2]) {
  const TallyRect screen = screen_rect(view), visible = tally_view_visible(view);
  view->dragging = TALLY_DRAG_NOTHING;
  spot[0] = visible.x + (int)floor((x - screen.x) * visible.width / screen.width);
  spot[1] = visible.y + (int)floor((y - screen.y) * visible.height / screen.height);
  return view->travelled < CLICK_REACH && tally_rect_contains(visible, spot[0], spot[1]);
}

gboolean tally_view_point(TallyView *view, double x, double y) {
  const int before = view->band;
  if (view->results && view->plug_in->band_at)
    view->band = view->plug_in->band_at(view->results, view->panel, x, y);
  return view->band != before;
}
