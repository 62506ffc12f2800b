/* Filters ▸ Tally ▸ Co-occurrence Matrix: a heat map and a table of features. */
#include "common/base/i18n.h"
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

/* The columns before the record's nested features are the features themselves. */
static GVariant *list_features(const TallyRecord *record, const char *type) {
  GVariantBuilder list;
  g_variant_builder_init(&list, G_VARIANT_TYPE(type));
  for (guint i = 0; i < record->fields->len; i++) {
    const TallyField *field = &g_array_index(record->fields, TallyField, i);
    if (g_str_equal(field->name, "features"))
      break;
    if (g_variant_is_of_type(field->value, G_VARIANT_TYPE_DOUBLE))
      g_variant_builder_add_value(&list, g_str_equal(type, "as") ? g_variant_new_string(field->name)
                                                                 : field->value);
  }
  return g_variant_builder_end(&list);
}

static GVariant *feature_names(const TallyRecord *record) {
  return list_features(record, "as");
}

static GVariant *feature_values(const TallyRecord *record) {
  return list_features(record, "ad");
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
