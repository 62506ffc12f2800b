#include "plugins/gimp/gimp.h"

#include "common/base/installed.h"

#if GIMP_MAJOR_VERSION >= 3

static GArray *take_items(void *list) {
  GArray *items = g_array_new(FALSE, FALSE, sizeof(TallyItem));
  for (const TallyItem *item = list; item && *item; item++)
    g_array_append_vals(items, item, 1);
  g_free(list);
  return items;
}

GArray *tally_image_layers(TallyImage image) {
  return take_items(gimp_image_get_layers(image));
}

GArray *tally_image_channels(TallyImage image) {
  return take_items(gimp_image_get_channels(image));
}

GArray *tally_item_children(TallyItem item) {
  return take_items(gimp_item_get_children(item));
}

TallyItem tally_drawable_by_id(int id) {
  return gimp_item_id_is_valid(id) && gimp_item_id_is_drawable(id) ? gimp_item_get_by_id(id) : NULL;
}

int tally_item_id(TallyItem item) {
  return gimp_item_get_id(item);
}

TallyItem tally_group_new(TallyImage image, const char *name) {
  return GIMP_ITEM(gimp_group_layer_new(image, name));
}

GArray *tally_image_paths(TallyImage image) {
  return take_items(gimp_image_get_paths(image));
}

void tally_activate_layer(TallyItem layer) {
  gimp_image_set_selected_layers(gimp_item_get_image(layer),
                                 (const GimpLayer *[]){GIMP_LAYER(layer), NULL});
}

gboolean tally_item_is_chained(TallyItem item G_GNUC_UNUSED) {
  return FALSE;
}

void tally_chain_item(TallyItem item G_GNUC_UNUSED, gboolean chained G_GNUC_UNUSED) {}

gboolean tally_has_visible_filters(TallyItem drawable) {
  /* A floating selection lies among the filters of its drawable, and GIMP then cannot list them. */
  if (!gimp_item_is_layer(drawable) ||
      gimp_image_floating_sel_attached_to(gimp_item_get_image(drawable)) == AS_DRAWABLE(drawable))
    return FALSE;
  g_autofree GimpDrawableFilter **filters = gimp_drawable_get_filters(AS_DRAWABLE(drawable));
  for (GimpDrawableFilter **filter = filters; filter && *filter; filter++)
    if (gimp_drawable_filter_get_visible(*filter))
      return TRUE;
  return FALSE;
}

void tally_set_background(TallyItem drawable, const double rgb[3], gboolean linear) {
  const Babl *space = gimp_drawable_get_format(AS_DRAWABLE(drawable));
  GeglColor *colour = gegl_color_new(NULL);
  gegl_color_set_pixel(colour,
                       babl_format_with_space(linear ? "RGB double" : "R'G'B' double", space), rgb);
  gimp_context_set_background(colour);
  g_object_unref(colour);
}

/* GIMP would look for catalogues only inside the plug-in's folder, so Tally binds its own. */
static gboolean set_i18n(GimpPlugIn *owner G_GNUC_UNUSED, const char *name G_GNUC_UNUSED,
                         char **domain G_GNUC_UNUSED, char **folder G_GNUC_UNUSED) {
  return FALSE;
}

static void init_class(void *own_class, void *procedures) {
  GimpPlugInClass *callbacks = own_class;
  callbacks->query_procedures = ((const TallyProcedures *)procedures)->query;
  callbacks->create_procedure = ((const TallyProcedures *)procedures)->create;
  callbacks->set_i18n = set_i18n;
}

int tally_gimp3_main(const TallyProcedures *procedures, int argc, char **argv) {
  const GTypeInfo type = {.class_size = sizeof(GimpPlugInClass),
                          .class_init = init_class,
                          .class_data = procedures,
                          .instance_size = sizeof(GimpPlugIn)};
  tally_bind_translations();
  return gimp_main(g_type_register_static(GIMP_TYPE_PLUG_IN, "TallyGimpPlugIn", &type, 0), argc,
                   argv);
}

#else

static GArray *list_items(gint32 *(*list)(gint32 owner, int *count), gint32 owner) {
  int count = 0;
  g_autofree gint32 *ids = list(owner, &count);
  return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(TallyItem)), ids, count);
}

GArray *tally_image_layers(TallyImage image) {
  return list_items(gimp_image_get_layers, image);
}

GArray *tally_image_channels(TallyImage image) {
  return list_items(gimp_image_get_channels, image);
}

GArray *tally_item_children(TallyItem item) {
  return list_items(gimp_item_get_children, item);
}

TallyItem tally_drawable_by_id(int id) {
  return gimp_item_is_valid(id) && gimp_item_is_drawable(id) ? id : TALLY_NONE;
}

int tally_item_id(TallyItem item) {
  return item;
}

TallyItem tally_group_new(TallyImage image, const char *name) {
  const TallyItem group = gimp_layer_group_new(image);
  gimp_item_set_name(group, name);
  return group;
}

GArray *tally_image_paths(TallyImage image) {
  return list_items(gimp_image_get_vectors, image);
}

void tally_activate_layer(TallyItem layer) {
  gimp_image_set_active_layer(gimp_item_get_image(layer), layer);
}

gboolean tally_item_is_chained(TallyItem item) {
  return gimp_item_get_linked(item);
}

void tally_chain_item(TallyItem item, gboolean chained) {
  gimp_item_set_linked(item, chained);
}

gboolean tally_has_visible_filters(TallyItem drawable G_GNUC_UNUSED) {
  return FALSE;
}

/* GIMP takes sRGB, and converts it to the image's profile when it fills. */
void tally_set_background(TallyItem drawable, const double rgb[3], gboolean linear) {
  const Babl *format = babl_format(linear ? "RGB double" : "R'G'B' double");
  GimpColorProfile *own = gimp_image_get_color_profile(gimp_item_get_image(drawable)),
                   *srgb = gimp_color_profile_new_rgb_srgb();
  GimpColorTransform *transform =
      own ? gimp_color_transform_new(own, format, srgb, babl_format("R'G'B' double"),
                                     GIMP_COLOR_RENDERING_INTENT_RELATIVE_COLORIMETRIC,
                                     GIMP_COLOR_TRANSFORM_FLAGS_NOOPTIMIZE)
          : NULL;
  GimpRGB colour;
  gimp_rgb_set_pixel(&colour, format, rgb);
  if (transform)
    gimp_color_transform_process_pixels(transform, format, rgb, babl_format("R'G'B' double"),
                                        &colour, 1);
  gimp_context_set_background(&colour);
  g_clear_object(&transform);
  g_clear_object(&own);
  g_object_unref(srgb);
}

void tally_remember_text(const char *key, const char *text) {
  gimp_set_data(key, text, strlen(text) + 1);
}

char *tally_recall_text(const char *key) {
  const int size = gimp_get_data_size(key);
  char *text = g_malloc0(size + 1);
  if (size > 0)
    gimp_get_data(key, text);
  return text;
}

#endif
