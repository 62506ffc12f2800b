/* Filters ▸ Tally ▸ Texture Maps: a layer for each feature. */
#include "common/texture/texture.h"
#include "common/base/i18n.h"
#include "common/base/text.h"
#include "common/engine/stage.h"
#include "common/texture/params.h"
#include "draw/feature-layer.h"
#include "plugins/gimp/plug-in.h"

static void prepare(TallyJob *job, TallyOptions *options, double scale) {
  const int step = MAX(tally_options_int(options, &tally_param_step),
                       MIN((int)(1 / scale), (int)tally_param_step.maximum));
  tally_options_set(options, &tally_param_step, tally_number_text(step).text, NULL);
  /* Pixels at the region's edge may be nearest to a cell outside it. */
  job->region = tally_rect_intersect(tally_pixels_around(job->region, 1, step - 1),
                                     tally_image_bounds(&job->source->info));
}

static void place(const TallyResults *results, gboolean deep, TallyPlacement *placement) {
  const TallyRaster *maps = results->rasters->pdata[0];
  const TallyImageInfo *source = &results->job->source->info;
  placement->measured = tally_options_int(results->job->options, &tally_param_raw);
  placement->grouped = placement->by_band = TRUE;
  placement->aligned = !placement->measured || maps->info.step == 1;
  GVariantBuilder limits;
  g_variant_builder_init(&limits, G_VARIANT_TYPE_VARDICT);
  for (int band = 0; band < maps->info.image.bands; band++) {
    const char *name = maps->info.band_names[band];
    TallyFeatureLook look = {.type = deep || placement->measured ? TALLY_F32 : TALLY_U8,
                             .raw = placement->measured};
    if (!look.raw) {
      look.stretch = tally_stretch_of(tally_raster_band(maps, band),
                                      tally_rect_area(tally_image_bounds(&maps->info.image)));
      g_variant_builder_add(
          &limits, "{sv}", name,
          tally_variant_doubles((double[]){look.stretch.black, look.stretch.white}, 2));
    }
    tally_placement_add(
        placement,
        look.raw
            ? g_strdup(name)
            : g_strdup_printf("%s (%s … %s)", name, tally_rounded_text(look.stretch.black, 4).text,
                              tally_rounded_text(look.stretch.white, 4).text),
        tally_feature_layer_new(maps, band, look, placement->aligned ? source : NULL));
  }
  tally_record_add(results->job->records->pdata[0], "stretch", g_variant_builder_end(&limits),
                   TALLY_IN_JSON);
}

static void draw_over(cairo_t *cr, const TallyResults *results, int band) {
  tally_draw_feature(cr, results->rasters->pdata[0], band);
}

/* The shading is fitted to the selection's bounds. */
static gboolean depends_on_selection(const TallyOptions *options G_GNUC_UNUSED) {
  return TRUE;
}

int main(int argc, char **argv) {
  static const TallyPlugIn plug_in = {
      .filter = &tally_texture_filter,
      .guide = "texture.md",
      .menu_label = N_("_Texture Maps..."),
      .prepare = prepare,
      .submenu = TALLY_MENU_MEASURE,
      .live = {.operation = "tally:texture",
               .plug_in_label = N_("_Texture Maps as Layers..."),
               .depends_on_selection = depends_on_selection},
      .place = place,
      .draw_over = draw_over,
  };
  return tally_plug_in_main(&plug_in, argc, argv);
}
