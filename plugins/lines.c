/* Filters ▸ Tally ▸ Find Lines: an overlay, a path, guides, the accumulator and the edge map. */
#include "common/i18n.h"
#include "common/lines/params.h"
#include "draw/heat-map.h"
#include "draw/overlay.h"
#include "plugins/support/plug-in.h"

static GArray *strokes_of(const TallyResults *results) {
  const TallyImageInfo *image = &results->job->source->info;
  return tally_record_strokes(results->job->records->pdata[0], image->width, image->height);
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

static void draw_over(cairo_t *cr, const TallyResults *results, int band G_GNUC_UNUSED) {
  g_autoptr(GArray) strokes = strokes_of(results);
  tally_draw_overlay(cr, strokes, &results->job->source->info);
}

static GVariant *list_lines(const TallyRecord *record) {
  GVariantBuilder numbers;
  GVariant *lines = tally_record_get(record, "lines", TALLY_IN_JSON);
  g_variant_builder_init(&numbers, G_VARIANT_TYPE("ad"));
  for (size_t i = 0; lines && i < g_variant_n_children(lines); i++) {
    g_autoptr(GVariant) line = g_variant_get_child_value(lines, i);
    double theta = 0, rho = 0;
    guint32 votes = 0;
    g_variant_lookup(line, "theta", "d", &theta);
    g_variant_lookup(line, "rho", "d", &rho);
    g_variant_lookup(line, "votes", "u", &votes);
    g_variant_builder_add(&numbers, "d", theta);
    g_variant_builder_add(&numbers, "d", rho);
    g_variant_builder_add(&numbers, "d", (double)votes);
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
      .menu_label = N_("Find _Lines..."),
      .place = place,
      .draw_over = draw_over,
      .returns = returns,
  };
  return tally_plug_in_main(&plug_in, argc, argv);
}
