#include "plugins/gegl/frame.h"

static gboolean is(const GeglNode *node, const char *operation) {
  return node && g_strcmp0(gegl_node_get_operation(node), operation) == 0;
}

/* GIMP links gegl:translate, which moves the selection's corner to the origin, then gegl:crop,
 * which above another filter is a gegl:nop, and then the operation. Elsewhere a crop means what it
 * says. */
static GeglNode *layer_behind(GeglNode *source) {
  if (!g_type_from_name("GimpDrawableFilter") ||
      !(is(source, "gegl:crop") || is(source, "gegl:nop")))
    return NULL;
  GeglNode *node = gegl_node_get_producer(source, "input", NULL);
  return is(node, "gegl:translate") ? node : NULL;
}

TallyFrame tally_frame_of(GeglOperation *operation) {
  const GeglRectangle *input = gegl_operation_source_get_bounding_box(operation, "input");
  if (!input)
    return (TallyFrame){0};
  const TallyFrame own = {gegl_operation_get_source_node(operation, "input"), *input, FALSE};
  GeglNode *layer = layer_behind(own.node);
  if (!layer)
    return own;
  const GeglRectangle whole = gegl_node_get_bounding_box(layer);
  const gboolean is_cropped = !gegl_rectangle_equal(&whole, &own.bounds);
  return (TallyFrame){is_cropped ? layer : own.node, whole,
                      is_cropped || whole.x != 0 || whole.y != 0};
}
