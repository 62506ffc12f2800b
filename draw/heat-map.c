#include "draw/heat-map.h"

#include "common/base/i18n.h"
#include "common/base/text.h"

#include <math.h>

enum {
  LEFT = 72,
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
    colour = colour << 8 |
             (uint32_t)llround(255 * (ramp[stop][i] * (1 - mix) + ramp[stop + 1][i] * mix));
  return colour;
}

/* A matrix's colours follow the logarithm, or only its diagonal would show; votes need less
 * lifting. */
static double share_of(const TallyRaster *counts, double count, double highest) {
  return counts->info.kind == TALLY_OUTPUT_MATRIX ? log1p(count) / log1p(highest)
                                                  : sqrt(count / highest);
}

/* Where cells are smaller than a pixel it shows the highest, so no peak
 * is lost. */
double tally_draw_heat_cells(cairo_t *cr, const TallyRaster *counts, TallyRect plot) {
  const TallyImageInfo *image = &counts->info.image;
  const int columns = MIN(image->width, plot.width), rows = MIN(image->height, plot.height);
  const size_t cells = tally_rect_area(tally_image_bounds(image));
  g_autofree double *shown = g_new0(double, (size_t)columns *rows);
  g_autofree uint32_t *colours = g_new(uint32_t, (size_t)columns * rows);
  double highest = 1;
  for (size_t cell = 0; cell < cells; cell++) {
    double total = 0, *most = &shown[cell / image->width * rows / image->height * columns +
                                     cell % image->width * columns / image->width];
    for (int band = 0; band < image->bands; band++)
      total += tally_load_sample(counts->samples, image->type, band * cells + cell);
    *most = MAX(*most, total);
    highest = MAX(highest, total);
  }
  for (int i = 0; i < columns * rows; i++)
    colours[i] = colour_at(share_of(counts, shown[i], highest));
  g_autoptr(cairo_surface_t) surface = cairo_image_surface_create_for_data(
      (unsigned char *)colours, CAIRO_FORMAT_RGB24, columns, rows, columns * 4);
  cairo_save(cr);
  cairo_translate(cr, plot.x, plot.y);
  cairo_scale(cr, (double)plot.width / columns, (double)plot.height / rows);
  cairo_set_source_surface(cr, surface, 0, 0);
  cairo_pattern_set_filter(cairo_get_source(cr), CAIRO_FILTER_NEAREST);
  cairo_paint(cr);
  cairo_restore(cr);
  cairo_surface_finish(surface);
  return highest;
}

/* The least of 1, 2, 5, 10… times a power of ten that is as large. */
static double round_step(double least) {
  const double power = pow(10, floor(log10(least)));
  return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

static void draw_key(cairo_t *cr, const TallyRaster *counts, TallyRect plot, double highest) {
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
  const gboolean matrix = counts->info.kind == TALLY_OUTPUT_MATRIX;
  const gint64 least = matrix ? 1 : (gint64)round_step(fmax(1, highest / 40));
  for (gint64 count = 0; (double)count <= highest; count = MAX(least, count * (matrix ? 10 : 2)))
    tally_draw_text(cr, tally_rounded_text((double)count, 7).text, x + KEY_WIDTH + TICK,
                    bottom - plot.height * share_of(counts, (double)count, highest),
                    (TallyTextStyle){FONT, 0, 0.5, 0});
}

static void draw_ticks(cairo_t *cr, TallyRect plot, TallyAxis axis, int cells, gboolean across) {
  const double every = round_step(axis.step * fmax(1, 3.5 * FONT * cells / plot.width));
  for (int i = (int)ceil(axis.first / every); (i * every - axis.first) / axis.step < cells - 0.5;
       i++) {
    const double along = floor(((i * every - axis.first) / axis.step + 0.5) * plot.width / cells);
    const TallyNumberText label = tally_rounded_text(i * every, 7);
    if (across) {
      cairo_rectangle(cr, plot.x + along, plot.y + plot.height, 1, TICK);
      cairo_fill(cr);
      tally_draw_text(cr, label.text, plot.x + along, plot.y + plot.height + TICK,
                      (TallyTextStyle){FONT, 0.5, 0, 0});
    } else {
      cairo_rectangle(cr, plot.x - TICK, plot.y + along, TICK, 1);
      cairo_fill(cr);
      tally_draw_text(cr, label.text, plot.x - 2 * TICK, plot.y + along,
                      (TallyTextStyle){FONT, 1, 0.5, 0});
    }
  }
}

static void draw_axes(cairo_t *cr, TallyRect plot, const TallyOutputInfo *info) {
  const gboolean matrix = info->kind == TALLY_OUTPUT_MATRIX;
  draw_ticks(cr, plot, matrix ? (TallyAxis){0, 1} : info->axes[0], info->image.width, TRUE);
  draw_ticks(cr, plot, matrix ? (TallyAxis){0, 1} : info->axes[1], info->image.height, FALSE);
  tally_draw_text(cr, matrix ? _("Neighbour's level") : _("θ (degrees)"), plot.x + plot.width / 2.0,
                  plot.y + plot.height + BOTTOM - TICK, (TallyTextStyle){FONT + 1, 0.5, 1, 0});
  cairo_save(cr);
  cairo_translate(cr, plot.x - LEFT + TICK, plot.y + plot.height / 2.0);
  cairo_rotate(cr, -G_PI / 2);
  tally_draw_text(cr, matrix ? _("Pixel's level") : _("ρ (px)"), 0, 0,
                  (TallyTextStyle){FONT + 1, 0.5, 0, 0});
  cairo_restore(cr);
}

void tally_draw_heat_map(cairo_t *cr, const TallyRaster *counts, int width, int height) {
  const int side = MAX(1, MIN(width - LEFT - RIGHT, height - TOP - BOTTOM));
  const TallyRect plot = {LEFT + (width - LEFT - RIGHT - side) / 2,
                          TOP + (height - TOP - BOTTOM - side) / 2, side, side};
  cairo_set_source_rgb(cr, 1, 1, 1);
  cairo_paint(cr);
  cairo_set_source_rgb(cr, 0.1, 0.1, 0.1);
  draw_key(cr, counts, plot, tally_draw_heat_cells(cr, counts, plot));
  draw_axes(cr, plot, &counts->info);
}

TallyPicture tally_heat_map_picture(const TallyRaster *counts) {
  const int width = LEFT + PLOT + RIGHT, height = TOP + PLOT + BOTTOM;
  g_autoptr(cairo_surface_t) surface =
      cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
  g_autoptr(cairo_t) cr = cairo_create(surface);
  tally_draw_heat_map(cr, counts, width, height);
  return tally_picture_from_surface(surface);
}
