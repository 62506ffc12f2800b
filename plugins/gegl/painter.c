#include "plugins/gegl/painter.h"

#include "common/base/i18n.h"
#include "plugins/gegl/cache.h"
#include "plugins/gegl/delivery.h"
#include "plugins/gegl/failure.h"

enum { LONGEST_SIDE = 1000000 };

static void watch(TallyPainter *painter, GeglNode *node, GCallback on_change) {
  if (node == painter->watched)
    return;
  if (painter->watched)
    g_signal_handler_disconnect(painter->watched, painter->watcher);
  g_set_weak_pointer(&painter->watched, node);
  if (node)
    painter->watcher = g_signal_connect_swapped(node, "invalidated", on_change, painter->operation);
}

void tally_painter_clear(TallyPainter *painter) {
  watch(painter, NULL, NULL);
  tally_cache_disown(painter);
  tally_tiles_clear(&painter->stale);
}

gboolean tally_painter_is_raw(const TallyPainter *painter) {
  const TallySetting *raw = tally_setting_named(painter->settings, "raw");
  return raw && g_value_get_boolean(&raw->value);
}

static TallyRegion in_frame(const TallyPainter *painter, const GeglRectangle *rect) {
  return (TallyRegion){(int64_t)rect->x - painter->bounds.x, (int64_t)rect->y - painter->bounds.y,
                       rect->width, rect->height};
}

static gboolean find_frame(const TallyPainter *painter, TallyFrame *frame, GError **error) {
  int width, height;
  tally_size_of_maps(painter->settings, &width, &height);
  *frame = tally_frame_of(painter->operation);
  const GeglRectangle *bounds = &frame->bounds;
  if (MAX(bounds->width, bounds->height) > LONGEST_SIDE)
    g_set_error(error, TALLY_LIVE_ERROR, TALLY_TOO_LARGE,
                _("The image is %d×%d pixels, and the limit is %d a side"), bounds->width,
                bounds->height, LONGEST_SIDE);
  else if (width > 0 && (width != bounds->width || height != bounds->height))
    g_set_error(
        error, TALLY_LIVE_ERROR, TALLY_BAD_INPUT,
        _("This filter's maps were stored for a layer of %d×%d pixels, and it now has %d×%d. "
          "Undo the change of size, or make the filter again"),
        width, height, bounds->width, bounds->height);
  else
    return TRUE;
  return FALSE;
}

static void forget_input(TallyPainter *painter, const GeglRectangle *bounds) {
  painter->bounds = *bounds;
  tally_tiles_clear(&painter->stale);
  painter->stale = tally_tiles_new(bounds->width, bounds->height);
  tally_tiles_add(&painter->stale, painter->stale.picture);
}

static TallyRenderer *get_renderer(TallyPainter *painter, const TallyInput *input, GError **error) {
  const GeglRectangle *bounds = &input->frame.bounds;
  TallyRenderer *own = tally_cache_take(painter);
  if (own && (own->format != input->format || bounds->width != painter->bounds.width ||
              bounds->height != painter->bounds.height))
    g_clear_pointer(&own, tally_renderer_free);
  if (!own || !gegl_rectangle_equal(&painter->bounds, bounds))
    forget_input(painter, bounds);
  if (own)
    return own;
  /* Two operations on equal layers must not take one renderer from each other in turn. */
  own = tally_cache_adopt(painter->filter, input, !painter->has_painted);
  painter->has_painted = TRUE;
  return own ? own : tally_renderer_new(painter->filter, painter->measures, input, error);
}

gboolean tally_painter_paint(TallyPainter *painter, const GeglRectangle *wanted, GeglBuffer *output,
                             GCallback on_change, char **warning, GError **error) {
  GeglOperation *operation = painter->operation;
  TallyInput input = {.format = gegl_operation_get_format(operation, "input"),
                      .stale = &painter->stale};
  GeglRectangle inside;
  painter->is_local = FALSE;
  if (!find_frame(painter, &input.frame, error))
    return FALSE;
  if (!gegl_rectangle_intersect(&inside, wanted, &input.frame.bounds))
    return TRUE;
  const gboolean is_direct = input.frame.node == gegl_operation_get_source_node(operation, "input");
  watch(painter, is_direct ? NULL : input.frame.node, on_change);
  TallyRenderer *renderer = get_renderer(painter, &input, error);
  if (!renderer)
    return FALSE;
  g_auto(TallyRequest) request = tally_request_of(painter->settings, &input.frame.bounds);
  const gboolean ok =
      tally_renderer_render(renderer, &input, &request, in_frame(painter, &inside), error);
  if (ok) {
    tally_deliver(renderer, tally_painter_is_raw(painter), &painter->bounds, &inside, output);
    painter->is_local = !renderer->survey && !renderer->measures;
    painter->reach_x = (int)renderer->reach_x;
    painter->reach_y = (int)renderer->reach_y;
    *warning = g_strdup(input.frame.is_cut && request.has_place
                            ? _("With a selection, GIMP picks points in the wrong place. Choose "
                                "“Use the entire layer as input” first.")
                            : renderer->warning);
  }
  tally_cache_put(painter, renderer);
  return ok;
}

GeglRectangle tally_painter_invalidate(TallyPainter *painter, const GeglRectangle *changed) {
  if (gegl_rectangle_is_empty(changed))
    return *changed;
  tally_tiles_add(&painter->stale, in_frame(painter, changed));
  GeglRectangle reached = painter->bounds, inside;
  if (painter->is_local && gegl_rectangle_intersect(&inside, changed, &painter->bounds))
    reached =
        (GeglRectangle){inside.x - painter->reach_x, inside.y - painter->reach_y,
                        inside.width + 2 * painter->reach_x, inside.height + 2 * painter->reach_y};
  gegl_rectangle_bounding_box(&reached, &reached, changed);
  return reached;
}
