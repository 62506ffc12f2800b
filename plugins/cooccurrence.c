/* Filters ▸ Tally ▸ Co-occurrence Matrix: a heat map and a table of features. */
#include "common/base/i18n.h"
#include "common/report/numbers.h"
#include "common/texture/texture.h"
#include "draw/heat-map.h"
#include "plugins/gimp/plug-in.h"

static void place(const TallyResults *results, gboolean deep G_GNUC_UNUSED,
                  TallyPlacement *placement) {
  const TallyPicture map = tally_heat_map_picture(results->rasters->pdata[0]);
  tally_placement_add(placement, g_strdup(_("Co-occurrence Matrix")),
                      tally_memory_source_new(&map.info, map.pixels, g_free));
}

static void draw_chart(cairo_t *cr, const TallyResults *results, int width, int height) {
  tally_draw_heat_map(cr, results->rasters->pdata[0], width, height);
}

/* None if nothing was measured. */
static TallyNumbers features_of(const TallyRecord *record) {
  GVariant *columns = tally_record_get(record, "features", TALLY_IN_COLUMNS);
  TallyNumbers features = {0};
  if (columns)
    tally_read_numbers(columns, &features);
  return features;
}

static GVariant *feature_names(const GPtrArray *records) {
  const TallyNumbers features = features_of(records->pdata[0]);
  GVariantBuilder list;
  g_variant_builder_init(&list, G_VARIANT_TYPE_STRING_ARRAY);
  const char *name = features.names;
  for (size_t i = 0; i < features.name_count; i++, name += strlen(name) + 1)
    g_variant_builder_add(&list, "s", name);
  return g_variant_builder_end(&list);
}

static GVariant *feature_values(const GPtrArray *records) {
  const TallyNumbers features = features_of(records->pdata[0]);
  return tally_variant_doubles(features.values, (int)features.name_count);
}

int main(int argc, char **argv) {
  static const TallyReturn returns[] = {
      {"feature-names", N_("The features' names"), "as", feature_names},
      {"feature-values", N_("Their values; with labels, those of the first label"), "ad",
       feature_values},
      {NULL, NULL, NULL, NULL},
  };
  static const TallyPlugIn plug_in = {
      .filter = &tally_cooccurrence_filter,
      .guide = "texture.md",
      .menu_label = N_("_Co-occurrence Matrix..."),
      .submenu = TALLY_MENU_MEASURE,
      .place = place,
      .draw_chart = draw_chart,
      .returns = returns,
  };
  return tally_plug_in_main(&plug_in, argc, argv);
}
