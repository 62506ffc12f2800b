/* GIMP links gegl:translate, which moves the selection's corner to the origin, then gegl:crop, the
 * operation, and gegl:crop again. A crop that is not needed is a gegl:nop. */
#include "plugins/gegl/frame.h"

static gboolean is(const GeglNode *node, const char *operation) {
  return node && g_strcmp0(gegl_node_get_operation(node), operation) == 0;
}

static GeglNode *translation_before(GeglNode *source) {
  GeglNode *node = is(source, "gegl:crop") || is(source, "gegl:nop")
                       ? gegl_node_get_producer(source, "input", NULL)
                       : NULL;
  return is(node, "gegl:translate") ? node : NULL;
}

/* Above another filter, only the second crop knows the selection's size. */
static void follow_selection(GeglOperation *operation, GeglRectangle *places) {
  g_autofree GeglNode **consumers = NULL;
  const gboolean moved = places->x < 0 || places->y < 0;
  places->x = places->y = 0;
  if (!moved || gegl_node_get_consumers(operation->node, "output", &consumers, NULL) != 1 ||
      !is(consumers[0], "gegl:crop"))
    return;
  double width, height;
  gegl_node_get(consumers[0], "width", &width, "height", &height, NULL);
  places->width = (int)width;
  places->height = (int)height;
}

TallyFrame tally_frame_of(GeglOperation *operation, int map_width, int map_height) {
  const GeglRectangle *input = gegl_operation_source_get_bounding_box(operation, "input");
  if (!input)
    return (TallyFrame){0};
  TallyFrame frame = {gegl_operation_get_source_node(operation, "input"), *input, *input};
  GeglNode *layer = translation_before(frame.node);
  if (!layer)
    return frame;
  follow_selection(operation, &frame.places);
  const GeglRectangle whole = gegl_node_get_bounding_box(layer);
  if (whole.width == map_width && whole.height == map_height &&
      !gegl_rectangle_equal(&whole, input)) {
    frame.node = layer;
    frame.bounds = whole;
  }
  return frame;
}
