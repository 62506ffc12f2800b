#include "plugins/gimp/geometry.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/options/shared-params.h"
#include "common/report/shapes.h"
#include "plugins/gimp/drawable.h"
#include "plugins/gimp/locks.h"

#define GUIDE_SLOPE 0.0175 /* one degree */

void tally_add_path(TallyItem drawable, const GArray *strokes) {
  TallyImage image = gimp_item_get_image(drawable);
  const TallyRect place = tally_drawable_place(drawable);
  TallyItem path = AS_ITEM(gimp_path_new(image, _("Lines")));
  for (guint i = 0; i < strokes->len; i++) {
    const TallyStroke *stroke = &g_array_index(strokes, TallyStroke, i);
    if (stroke->has_segments)
      continue;
    const int id = gimp_path_bezier_stroke_new_moveto(AS_PATH(path), place.x + stroke->x1 + 0.5,
                                                      place.y + stroke->y1 + 0.5);
    gimp_path_bezier_stroke_lineto(AS_PATH(path), id, place.x + stroke->x2 + 0.5,
                                   place.y + stroke->y2 + 0.5);
  }
  gimp_item_set_visible(path, TRUE);
  gimp_image_insert_path(image, AS_PATH(path), TALLY_NONE, 0);
}

void tally_add_guides(TallyItem drawable, const GArray *strokes) {
  TallyImage image = gimp_item_get_image(drawable);
  const TallyRect place = tally_drawable_place(drawable);
  for (guint i = 0; i < strokes->len; i++) {
    const TallyStroke *line = &g_array_index(strokes, TallyStroke, i);
    const double across = fabs(line->x2 - line->x1), down = fabs(line->y2 - line->y1);
    const int x = place.x + (int)lround((line->x1 + line->x2) / 2),
              y = place.y + (int)lround((line->y1 + line->y2) / 2);
    if (line->whole && down <= GUIDE_SLOPE * across && y >= 0 && y <= gimp_image_get_height(image))
      gimp_image_add_hguide(image, y);
    else if (line->whole && across <= GUIDE_SLOPE * down && x >= 0 &&
             x <= gimp_image_get_width(image))
      gimp_image_add_vguide(image, x);
  }
}

static TallyRect turned_frame(TallyRect frame, const TallyTurn *turn) {
  TallyRect turned = frame;
  tally_turned_size(turn, &turned.width, &turned.height);
  turned.x += (frame.width - turned.width) / 2;
  turned.y += (frame.height - turned.height) / 2;
  return turned;
}

/* `fills` is for a layer that covers the frame, which goes on covering it. */
static void turn_item(TallyItem item, TallyRect frame, const TallyTurn *turn, gboolean fills,
                      gboolean explicit_background) {
  const gboolean plain_layer = fills && gimp_item_is_layer(item) && !gimp_item_is_group(item);
  const gboolean opaque = plain_layer && turn->background[3] > 0.5 &&
                          (explicit_background || !gimp_drawable_has_alpha(AS_DRAWABLE(item)));
  const TallyRect target = turned_frame(frame, turn);
  if (plain_layer)
    gimp_layer_add_alpha(AS_LAYER(item));
  gimp_item_transform_rotate(item, turn->degrees * (G_PI / 180), FALSE, frame.x + frame.width / 2.0,
                             frame.y + frame.height / 2.0);
  if (plain_layer) {
    const TallyRect place = tally_drawable_place(item);
    gimp_layer_resize(AS_LAYER(item), target.width, target.height, place.x - target.x,
                      place.y - target.y);
  }
  if (opaque)
    gimp_layer_flatten(AS_LAYER(item));
}

static GArray *items_of(TallyImage image) {
  GArray *items = tally_image_layers(image);
  g_autoptr(GArray) channels = tally_image_channels(image);
  g_autoptr(GArray) paths = tally_image_paths(image);
  g_array_append_vals(items, channels->data, channels->len);
  return g_array_append_vals(items, paths->data, paths->len);
}

static void turn_items(TallyImage image, const GArray *items, TallyRect frame,
                       const TallyTurn *turn, gboolean explicit_background) {
  /* GIMP would turn only the selected pixels. */
  TallyItem selection =
      gimp_selection_is_empty(image) ? TALLY_NONE : AS_ITEM(gimp_selection_save(image));
  gimp_selection_none(image);
  for (guint i = 0; i < items->len; i++) {
    TallyItem item = g_array_index(items, TallyItem, i);
    const TallyRect place =
        gimp_item_is_drawable(item) ? tally_drawable_place(item) : (TallyRect){0};
    turn_item(item, frame, turn, memcmp(&place, &frame, sizeof place) == 0,
              explicit_background && i == 0);
  }
  if (selection) {
    gimp_image_select_item(image, GIMP_CHANNEL_OP_REPLACE, selection);
    gimp_image_remove_channel(image, AS_CHANNEL(selection));
  }
}

static gboolean check_unlocked(const GArray *items, GError **error) {
  for (guint i = 0; i < items->len; i++)
    if (!tally_check_unlocked(g_array_index(items, TallyItem, i), TALLY_LOCK_ANY, error))
      return FALSE;
  return TRUE;
}

/* The copy of a drawable in a duplicate of its image. */
static TallyItem duplicate(TallyItem drawable) {
  g_autoptr(GArray) originals = tally_image_drawables(gimp_item_get_image(drawable));
  g_autoptr(GArray) copies =
      tally_image_drawables(gimp_image_duplicate(gimp_item_get_image(drawable)));
  guint i = 0;
  while (i + 1 < originals->len && g_array_index(originals, TallyItem, i) != drawable)
    i++;
  return g_array_index(copies, TallyItem, i);
}

gboolean tally_apply_turn(TallyCall *call, const TallyTurn *turn, GError **error) {
  const TallyTurnTarget target = turn->target;
  const gboolean apart = tally_options_int(call->options, &tally_param_output) == TALLY_TO_IMAGE;
  if (target == TALLY_TURN_NOTHING)
    return TRUE;
  TallyItem drawable = apart ? duplicate(call->drawable) : call->drawable;
  TallyImage image = gimp_item_get_image(drawable);
  const TallyRect canvas = {0, 0, gimp_image_get_width(image), gimp_image_get_height(image)};
  const TallyRect frame = target == TALLY_TURN_IMAGE ? canvas : tally_drawable_place(drawable),
                  turned = turned_frame(frame, turn);
  g_autoptr(GArray) items =
      target == TALLY_TURN_IMAGE
          ? items_of(image)
          : g_array_append_vals(g_array_new(FALSE, FALSE, sizeof drawable), &drawable, 1);
  if (apart)
    tally_unlock_image(image);
  else if (!check_unlocked(items, error))
    return FALSE;

  gimp_context_push();
  gimp_context_set_defaults();
  gimp_context_set_interpolation(GIMP_INTERPOLATION_CUBIC);
  tally_set_background(drawable, turn->background,
                       tally_format_is_linear(tally_drawable_format(drawable)));
  gimp_image_undo_group_start(image);
  turn_items(image, items, frame, turn, items->len == 1 && turn->background_was_given);
  /* A lone layer is the picture, so the canvas follows it. */
  g_autoptr(GArray) layers = tally_image_layers(image);
  if (target == TALLY_TURN_IMAGE || (layers->len == 1 && gimp_item_is_layer(drawable) &&
                                     memcmp(&frame, &canvas, sizeof frame) == 0))
    gimp_image_resize(image, turned.width, turned.height, -turned.x, -turned.y);
  gimp_image_undo_group_end(image);
  gimp_context_pop();
  if (apart && call->mode != GIMP_RUN_NONINTERACTIVE)
    gimp_display_new(image);
  call->result = drawable;
  return TRUE;
}
