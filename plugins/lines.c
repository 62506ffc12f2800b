/* Filters ▸ Tally ▸ Find Lines: an overlay, a path, guides, the accumulator and the edge map. */
#include "common/lines/lines.h"
#include "common/base/i18n.h"
#include "common/lines/params.h"
#include "draw/heat-map.h"
#include "draw/overlay.h"
#include "plugins/gimp/plug-in.h"

enum { POINTING_REACH = 20 };

static GArray *strokes_of(const TallyResults *results) {
  return tally_record_strokes(results->job->records->pdata[0]);
}

static void place(const TallyResults *results, gboolean deep G_GNUC_UNUSED,
                  TallyPlacement *placement) {
  const TallyOptions *options = results->job->options;
  g_autoptr(GArray) strokes = strokes_of(results);
  if (strokes->len > 0 && tally_options_int(options, &tally_param_overlay))
    tally_placement_add(placement, g_strdup(_("Lines")),
                        tally_overlay_layer_new(strokes, &results->job->source->info));
  for (guint i = 0; i < results->rasters->len; i++) {
    const TallyRaster *raster = results->rasters->pdata[i];
    if (raster->info.kind == TALLY_OUTPUT_MASK) {
      tally_placement_add(placement, g_strdup(_("Edge map")),
                          tally_memory_source_new(&raster->info.image, raster->samples, NULL));
    } else {
      const TallyPicture map = tally_heat_map_picture(raster);
      tally_placement_add(placement, g_strdup(_("Accumulator")),
                          tally_memory_source_new(&map.info, map.pixels, g_free));
    }
  }
  placement->path = strokes->len > 0 && tally_options_int(options, &tally_param_path)
                        ? g_array_ref(strokes)
                        : NULL;
  placement->guides = strokes->len > 0 && tally_options_int(options, &tally_param_guides)
                          ? g_array_ref(strokes)
                          : NULL;
}

typedef struct {
  double theta, rho;
  guint32 votes;
} Line;

static gboolean line_at(const TallyRecord *record, int index, Line *line) {
  GVariant *lines = tally_record_get(record, "lines", TALLY_IN_JSON);
  if (!lines || index < 0 || (size_t)index >= g_variant_n_children(lines))
    return FALSE;
  g_autoptr(GVariant) fields = g_variant_get_child_value(lines, index);
  return g_variant_lookup(fields, "theta", "d", &line->theta) &&
         g_variant_lookup(fields, "rho", "d", &line->rho) &&
         g_variant_lookup(fields, "votes", "u", &line->votes);
}

static void draw_over(cairo_t *cr, const TallyResults *results, int lit) {
  const TallyImageInfo *image = &results->job->source->info;
  g_autoptr(GArray) strokes = strokes_of(results);
  Line line;
  tally_draw_overlay(cr, strokes, image);
  if (!line_at(results->job->records->pdata[0], lit, &line))
    return;
  cairo_translate(cr, 0.5, 0.5);
  cairo_rotate(cr, line.theta * (G_PI / 180));
  cairo_move_to(cr, line.rho, -hypot(image->width, image->height));
  cairo_line_to(cr, line.rho, hypot(image->width, image->height));
  cairo_identity_matrix(cr);
  cairo_set_source_rgb(cr, 0, 1, 1);
  cairo_set_line_width(cr, 3);
  cairo_stroke(cr);
}

/* A line at θ + 180° is the one at θ with its distance negated. */
static void locate_peak(const TallyResults *results, TallyRect panel, Line line, double *x,
                        double *y) {
  const TallyOutputInfo *votes = &((TallyRaster *)results->rasters->pdata[0])->info;
  const double middle = votes->axes[0].first + votes->axes[0].step * (votes->image.width - 1) / 2,
               turns = round((line.theta - middle) / 180);
  const double theta = line.theta - 180 * turns, rho = fmod(turns, 2) == 0 ? line.rho : -line.rho;
  *x = panel.x + panel.width * ((theta - votes->axes[0].first) / votes->axes[0].step + 0.5) /
                     votes->image.width;
  *y = panel.y + panel.height * ((rho - votes->axes[1].first) / votes->axes[1].step + 0.5) /
                     votes->image.height;
}

static void draw_beside(cairo_t *cr, const TallyResults *results, TallyRect panel, int lit) {
  Line line;
  tally_draw_heat_cells(cr, results->rasters->pdata[0], panel);
  for (int i = 0; line_at(results->job->records->pdata[0], i, &line); i++) {
    double x, y;
    locate_peak(results, panel, line, &x, &y);
    cairo_set_source_rgba(cr, i != lit, 1, 1, i == lit ? 1 : 0.6);
    cairo_set_line_width(cr, i == lit ? 2 : 1);
    cairo_new_path(cr);
    cairo_arc(cr, x, y, i == lit ? 7 : 3, 0, 2 * G_PI);
    cairo_stroke(cr);
  }
  g_autofree char *caption = line_at(results->job->records->pdata[0], lit, &line)
                                 ? g_strdup_printf("θ %.2f°  ρ %.1f", line.theta, line.rho)
                                 : g_strdup(_("Point at a peak"));
  cairo_set_source_rgb(cr, 1, 1, 1);
  tally_draw_text(cr, caption, panel.x + panel.width / 2.0, panel.y + 4,
                  (TallyTextStyle){12, 0.5, 0, panel.width});
}

static int line_near(const TallyResults *results, TallyRect panel, double x, double y) {
  int nearest = -1;
  double least = POINTING_REACH;
  Line line;
  for (int i = 0; x >= panel.x && line_at(results->job->records->pdata[0], i, &line); i++) {
    double peak_x, peak_y;
    locate_peak(results, panel, line, &peak_x, &peak_y);
    if (hypot(x - peak_x, y - peak_y) < least) {
      least = hypot(x - peak_x, y - peak_y);
      nearest = i;
    }
  }
  return nearest;
}

static GVariant *list_lines(const GPtrArray *records) {
  const TallyRecord *record = records->pdata[0];
  GVariantBuilder numbers;
  Line line;
  g_variant_builder_init(&numbers, G_VARIANT_TYPE("ad"));
  for (int i = 0; line_at(record, i, &line); i++) {
    g_variant_builder_add(&numbers, "d", line.theta);
    g_variant_builder_add(&numbers, "d", line.rho);
    g_variant_builder_add(&numbers, "d", (double)line.votes);
  }
  return g_variant_builder_end(&numbers);
}

int main(int argc, char **argv) {
  static const TallyReturn returns[] = {
      {"lines", N_("Theta, rho and the votes of each line in turn"), "ad", list_lines},
      {NULL, NULL, NULL, NULL},
  };
  static const TallyPlugIn plug_in = {
      .filter = &tally_lines_filter,
      .guide = "lines.md",
      .menu_label = N_("Find _Lines..."),
      .submenu = TALLY_MENU_MEASURE,
      .place = place,
      .preview_options = "accumulator=on edge-map=off",
      .draw_over = draw_over,
      .panel_label = N_("Show the acc_umulator"),
      .draw_beside = draw_beside,
      .band_at = line_near,
      .returns = returns,
  };
  return tally_plug_in_main(&plug_in, argc, argv);
}
