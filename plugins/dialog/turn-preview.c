#include "plugins/dialog/turn-preview.h"

#include "common/resample/resample.h"
#include "draw/overlay.h"
#include "plugins/dialog/composite.h"
#include "plugins/dialog/sampled.h"
#include "plugins/gimp/turn-layout.h"

#include <math.h>

enum { GRID_CELLS = 12, NUMBER_RADIUS = 13, NUMBER_SIZE = 15 };
/* A strong perspective reads far more of the source than it shows. */
#define MOST_SAMPLES_PER_PIXEL 4.0

static TallyRect source_of(const TallyResults *results) {
  return tally_image_bounds(&results->job->source->info);
}

gboolean tally_has_sheets(const TallyResults *results) {
  return tally_options_filter(results->job->options)->result == TALLY_OUTPUT_TRANSFORM &&
         tally_turn_at(results->job->records, 0).sheet > 0;
}

TallyRect tally_moved_extent(const TallyResults *results) {
  const guint count = results->job->records->len;
  TallyRect extent = source_of(results);
  for (guint i = 0; i < count; i++) {
    const TallyTurn turn = tally_turn_at(results->job->records, i);
    const TallyRect place = tally_turn_place(&turn, source_of(results));
    extent = count == 1 ? place : tally_rect_around(extent, place);
  }
  return extent;
}

/* From the pixel centres of one rectangle to those of another that shows the same. */
static TallyMatrix stretch(TallyRect from, TallyRect to) {
  return tally_matrix_then(tally_matrix_then(tally_matrix_shift(0.5 - from.x, 0.5 - from.y),
                                             tally_matrix_scale((double)to.width / from.width,
                                                                (double)to.height / from.height)),
                           tally_matrix_shift(to.x - 0.5, to.y - 0.5));
}

static TallyRect at_origin(TallyRect rect) {
  return (TallyRect){0, 0, rect.width, rect.height};
}

/* From the source's pixels to the screen's, by way of the result. */
static TallyMatrix moved_to_screen(const TallyTurn *turn, TallyRect source, TallyViewport port) {
  const TallyRect place = tally_turn_place(turn, source);
  return tally_matrix_then(tally_matrix_then(turn->matrix, tally_matrix_shift(place.x, place.y)),
                           stretch(port.visible, port.screen));
}

/* The viewport of a part of the plane. It is empty if none of that is visible. */
static TallyViewport part_of(TallyViewport port, TallyRect part) {
  const TallyRect visible = tally_rect_intersect(port.visible, part);
  const double across = (double)port.screen.width / port.visible.width,
               down = (double)port.screen.height / port.visible.height;
  return (TallyViewport){visible,
                         {port.screen.x + (int)round((visible.x - port.visible.x) * across),
                          port.screen.y + (int)round((visible.y - port.visible.y) * down),
                          (int)round(visible.width * across), (int)round(visible.height * down)}};
}

static gboolean is_empty(TallyRect rect) {
  return rect.width <= 0 || rect.height <= 0;
}

static cairo_surface_t *clear_surface(TallyViewport port) {
  return cairo_image_surface_create(CAIRO_FORMAT_ARGB32, port.screen.width, port.screen.height);
}

/* Takes the part, which may be NULL. */
static void paste(cairo_surface_t *whole, TallyViewport port, cairo_surface_t *part,
                  TallyRect screen) {
  if (!part)
    return;
  g_autoptr(cairo_t) cr = cairo_create(whole);
  cairo_set_source_surface(cr, part, screen.x - port.screen.x, screen.y - port.screen.y);
  cairo_paint(cr);
  cairo_surface_destroy(part);
}

cairo_surface_t *tally_unmoved_surface(TallyScreenColours *colours, TallySource *source,
                                       TallyViewport port) {
  cairo_surface_t *surface = clear_surface(port);
  const TallyViewport part = part_of(port, tally_image_bounds(&source->info));
  if (!is_empty(part.screen))
    paste(surface, port, tally_original_surface(colours, source, part.visible, part.screen),
          part.screen);
  return surface;
}

/* A part of the source, about as fine as the viewport shows it. */
static TallySource *sampled_for(TallySource *source, TallyRect read, TallyViewport port) {
  const double most = sqrt(MOST_SAMPLES_PER_PIXEL * (double)tally_rect_area(port.screen) /
                           (double)tally_rect_area(read)),
               density = fmin(1, fmin(most, (double)port.screen.width / port.visible.width));
  TallyImageInfo info = source->info;
  info.width = (int)ceil(read.width * density);
  info.height = (int)ceil(read.height * density);
  void *pixels = g_malloc_n(tally_rect_area(tally_image_bounds(&info)), tally_pixel_size(&info));
  tally_sample_pixels(source, read, info.width, info.height, pixels);
  return tally_memory_source_new(&info, pixels, g_free);
}

/* With alpha, or NULL. So few pixels are not worth a trip to the GPU. */
static TallyRaster *resampled(const TallyJob *measured, TallySource *source, TallyMatrix matrix,
                              const double background[4], TallyRect screen) {
  TallyOutputInfo info = {.kind = TALLY_OUTPUT_PICTURE, .image = source->info, .step = 1};
  info.image.width = screen.width;
  info.image.height = screen.height;
  if (info.image.alpha == TALLY_NO_BAND)
    info.image.alpha = info.image.bands++;
  g_autoptr(TallyOptions) options = tally_options_copy(measured->options);
  tally_options_set(options, &tally_param_device, "cpu", NULL);
  g_autoptr(TallyJob) job = tally_job_new(measured->engine, options, source);
  g_autoptr(TallyRaster) raster = tally_raster_new(&info, NULL);
  g_auto(TallyScope) scope;
  tally_job_enter(job, &scope);
  return raster && tally_resample(job, source, matrix.at, background, &info.image, &raster->sink,
                                  NULL)
             ? g_steal_pointer(&raster)
             : NULL;
}

/* `port` shows nothing but a part of the turn's result. NULL if memory runs out. */
static cairo_surface_t *turned_surface(TallyScreenColours *colours, const TallyJob *job,
                                       TallyTurn turn, TallyViewport port) {
  const TallyRect bounds = tally_image_bounds(&job->source->info),
                  place = tally_turn_place(&turn, bounds),
                  part = {port.visible.x - place.x, port.visible.y - place.y, port.visible.width,
                          port.visible.height};
  TallyRect read = tally_rect_intersect(tally_turn_reads(&turn, part), bounds);
  if (is_empty(read)) /* only an empty corner is in view */
    read = (TallyRect){0, 0, 1, 1};
  g_autoptr(TallySource) sampled = sampled_for(job->source, read, port);
  port.screen = at_origin(port.screen);
  turn.background[3] = tally_turn_fills_corners(&turn, job->source->info.alpha != TALLY_NO_BAND);
  g_autoptr(TallyRaster) raster =
      resampled(job, sampled,
                tally_matrix_then(stretch(tally_image_bounds(&sampled->info), read),
                                  moved_to_screen(&turn, bounds, port)),
                turn.background, port.screen);
  return raster ? tally_screen_surface(colours, &raster->info.image, raster->samples) : NULL;
}

cairo_surface_t *tally_moved_surface(TallyScreenColours *colours, const TallyResults *results,
                                     TallyViewport port) {
  cairo_surface_t *surface = clear_surface(port);
  for (guint i = results->job->records->len; i-- > 0;) {
    const TallyTurn turn = tally_turn_at(results->job->records, i);
    const TallyViewport part = part_of(port, tally_turn_place(&turn, source_of(results)));
    if (!is_empty(part.screen))
      paste(surface, port, turned_surface(colours, results->job, turn, part), part.screen);
  }
  return surface;
}

static void trace_to(cairo_t *cr, const TallyMatrix *to_screen, TallyXY point) {
  const TallyXY at = tally_move_point(to_screen, point);
  cairo_line_to(cr, at.x + 0.5, at.y + 0.5);
}

static void set_blue(cairo_t *cr, double opacity) {
  cairo_set_source_rgba(cr, 0, 0.6, 1, opacity);
}

/* A turn by another angle than was measured has made no use of them. */
static void draw_used_lines(cairo_t *cr, const TallyRecord *record, TallyMatrix to_screen) {
  if (!g_variant_equal(tally_record_get(record, "angle", TALLY_IN_JSON),
                       tally_record_get(record, "measured-angle", TALLY_IN_JSON)))
    return;
  g_autoptr(GArray) strokes = tally_record_strokes(record);
  for (guint i = 0; i < strokes->len; i++) {
    const TallyStroke *stroke = &g_array_index(strokes, TallyStroke, i);
    cairo_new_sub_path(cr);
    trace_to(cr, &to_screen, (TallyXY){stroke->x1, stroke->y1});
    trace_to(cr, &to_screen, (TallyXY){stroke->x2, stroke->y2});
  }
  cairo_set_source_rgba(cr, tally_overlay_colour[0], tally_overlay_colour[1],
                        tally_overlay_colour[2], 0.8);
  cairo_set_line_width(cr, 1.5);
  cairo_stroke(cr);
}

static void draw_grid(cairo_t *cr, TallyRect screen) {
  const int side = MAX(screen.width, screen.height), spacing = tally_divide_up(side, GRID_CELLS);
  for (int at = spacing; at < side; at += spacing) {
    cairo_rectangle(cr, screen.x + at, screen.y, 1, screen.height);
    cairo_rectangle(cr, screen.x, screen.y + at, screen.width, 1);
  }
  set_blue(cr, 0.5);
  cairo_fill(cr);
}

void tally_mark_moved(cairo_t *cr, const TallyResults *results, TallyViewport port) {
  const TallyTurn turn = tally_turn_at(results->job->records, 0);
  if (turn.sheet > 0)
    return;
  draw_grid(cr, port.screen);
  draw_used_lines(cr, results->job->records->pdata[0],
                  moved_to_screen(&turn, source_of(results), port));
}

static void draw_number(cairo_t *cr, int number, TallyQuad outline) {
  const TallyQuad box = tally_quad_bounds(&outline);
  const double x = (box.corners[0].x + box.corners[2].x) / 2,
               y = (box.corners[0].y + box.corners[2].y) / 2;
  g_autofree char *text = g_strdup_printf("%d", number);
  cairo_arc(cr, x, y, NUMBER_RADIUS, 0, 2 * G_PI);
  cairo_fill(cr);
  cairo_set_source_rgb(cr, 1, 1, 1);
  tally_draw_text(cr, text, x, y, (TallyTextStyle){NUMBER_SIZE, 0.5, 0.5, 0});
  cairo_new_path(cr);
}

void tally_mark_sheets(cairo_t *cr, const TallyResults *results, TallyViewport port) {
  const GPtrArray *records = results->job->records;
  const TallyMatrix to_screen = stretch(port.visible, port.screen);
  draw_used_lines(cr, records->pdata[0], to_screen);
  for (guint i = 0; i < records->len; i++) {
    const TallyTurn turn = tally_turn_at(records, i);
    if (!turn.has_corners || !turn.moves)
      continue;
    for (int corner = 0; corner < 4; corner++)
      trace_to(cr, &to_screen, turn.corners.corners[corner]);
    cairo_close_path(cr);
    set_blue(cr, 1);
    cairo_set_line_width(cr, 4); /* it shows on both sides of the handles' own line */
    cairo_stroke(cr);
    if (records->len > 1)
      draw_number(cr, turn.sheet, tally_move_quad(&to_screen, turn.corners));
  }
}

TallyXY tally_unmoved_point(const TallyResults *results, TallyViewport port, TallyXY point) {
  const TallyTurn turn = tally_turn_at(results->job->records, 0);
  const TallyMatrix back = tally_matrix_inverse(moved_to_screen(&turn, source_of(results), port));
  return tally_move_point(&back, point);
}
