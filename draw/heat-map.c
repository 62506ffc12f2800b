#include "draw/heat-map.h"

#include "common/i18n.h"
#include "common/text.h"

#include <math.h>

enum {
  LEFT = 56,
  RIGHT = 96,
  TOP = 16,
  BOTTOM = 48,
  KEY_GAP = 14,
  KEY_WIDTH = 14,
  TICK = 4,
  FONT = 12,
  PLOT = 512
};

/* Lightness rises all the way, so the order survives grey printing and colour blindness. */
static const double ramp[][3] = {{0.02, 0.02, 0.08},
                                 {0.28, 0.08, 0.45},
                                 {0.70, 0.20, 0.40},
                                 {0.97, 0.55, 0.12},
                                 {1.00, 0.98, 0.72}};
enum { LAST_STOP = G_N_ELEMENTS(ramp) - 1 };

static uint32_t colour_at(double share) {
  const int stop = MIN((int)(share * LAST_STOP), LAST_STOP - 1);
  const double mix = share * LAST_STOP - stop;
  uint32_t colour = 0xFF;
  for (int i = 0; i < 3; i++)
    colour =
        colour << 8 | (uint32_t)lround(255 * (ramp[stop][i] * (1 - mix) + ramp[stop + 1][i] * mix));
  return colour;
}

/* Returns the highest count. Colours follow the logarithm, or only the diagonal would show. */
static double paint_cells(cairo_t *cr, const TallyRaster *counts, TallyRect plot) {
  const TallyImageInfo *image = &counts->info.image;
  const size_t cells = tally_rect_area(tally_image_bounds(image));
  g_autofree double *totals = g_new0(double, cells);
  g_autofree uint32_t *colours = g_new(uint32_t, cells);
  double highest = 1;
  for (size_t i = 0; i < cells * image->bands; i++) {
    totals[i % cells] += tally_load_sample(counts->samples, image->type, i);
    highest = MAX(highest, totals[i % cells]);
  }
  for (size_t i = 0; i < cells; i++)
    colours[i] = colour_at(log1p(totals[i]) / log1p(highest));
  g_autoptr(cairo_surface_t) surface = cairo_image_surface_create_for_data(
      (unsigned char *)colours, CAIRO_FORMAT_RGB24, image->width, image->height, image->width * 4);
  cairo_save(cr);
  cairo_translate(cr, plot.x, plot.y);
  cairo_scale(cr, (double)plot.width / image->width, (double)plot.height / image->height);
  cairo_set_source_surface(cr, surface, 0, 0);
  cairo_pattern_set_filter(cairo_get_source(cr), CAIRO_FILTER_NEAREST);
  cairo_paint(cr);
  cairo_restore(cr);
  cairo_surface_finish(surface);
  return highest;
}

static void draw_key(cairo_t *cr, TallyRect plot, double highest) {
  const int x = plot.x + plot.width + KEY_GAP, bottom = plot.y + plot.height;
  cairo_pattern_t *gradient = cairo_pattern_create_linear(0, bottom, 0, plot.y);
  for (int stop = 0; stop <= LAST_STOP; stop++)
    cairo_pattern_add_color_stop_rgb(gradient, (double)stop / LAST_STOP, ramp[stop][0],
                                     ramp[stop][1], ramp[stop][2]);
  cairo_save(cr);
  cairo_set_source(cr, gradient);
  cairo_rectangle(cr, x, plot.y, KEY_WIDTH, plot.height);
  cairo_fill(cr);
  cairo_restore(cr);
  cairo_pattern_destroy(gradient);
  for (gint64 count = 0; (double)count <= highest; count = MAX(1, count * 10))
    tally_draw_text(cr, tally_rounded_text((double)count, 7).text, x + KEY_WIDTH + TICK,
                    bottom - plot.height * log1p((double)count) / log1p(highest),
                    (TallyTextStyle){FONT, 0, 0.5, 0});
}

static void draw_axes(cairo_t *cr, TallyRect plot, int levels) {
  const int bottom = plot.y + plot.height;
  int every = 1;
  while (every * plot.width < 3 * FONT * levels)
    every *= 2;
  for (int level = 0; level < levels; level += every) {
    const double along = floor((level + 0.5) * plot.width / levels);
    cairo_rectangle(cr, plot.x + along, bottom, 1, TICK);
    cairo_rectangle(cr, plot.x - TICK, plot.y + along, TICK, 1);
    cairo_fill(cr);
    tally_draw_text(cr, tally_number_text(level).text, plot.x + along, bottom + TICK,
                    (TallyTextStyle){FONT, 0.5, 0, 0});
    tally_draw_text(cr, tally_number_text(level).text, plot.x - 2 * TICK, plot.y + along,
                    (TallyTextStyle){FONT, 1, 0.5, 0});
  }
  tally_draw_text(cr, _("Neighbour's level"), plot.x + plot.width / 2.0, bottom + BOTTOM - TICK,
                  (TallyTextStyle){FONT + 1, 0.5, 1, 0});
  cairo_save(cr);
  cairo_translate(cr, plot.x - LEFT + TICK, plot.y + plot.height / 2.0);
  cairo_rotate(cr, -G_PI / 2);
  tally_draw_text(cr, _("Pixel's level"), 0, 0, (TallyTextStyle){FONT + 1, 0.5, 0, 0});
  cairo_restore(cr);
}

void tally_draw_heat_map(cairo_t *cr, const TallyRaster *counts, int width, int height) {
  const int side = MAX(1, MIN(width - LEFT - RIGHT, height - TOP - BOTTOM));
  const TallyRect plot = {LEFT + (width - LEFT - RIGHT - side) / 2,
                          TOP + (height - TOP - BOTTOM - side) / 2, side, side};
  cairo_set_source_rgb(cr, 1, 1, 1);
  cairo_paint(cr);
  cairo_set_source_rgb(cr, 0.1, 0.1, 0.1);
  draw_key(cr, plot, paint_cells(cr, counts, plot));
  draw_axes(cr, plot, counts->info.image.width);
}

TallyPicture tally_heat_map_picture(const TallyRaster *counts) {
  const int width = LEFT + PLOT + RIGHT, height = TOP + PLOT + BOTTOM;
  g_autoptr(cairo_surface_t) surface =
      cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
  g_autoptr(cairo_t) cr = cairo_create(surface);
  tally_draw_heat_map(cr, counts, width, height);
  return tally_picture_from_surface(surface);
}
