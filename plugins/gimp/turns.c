#include "plugins/gimp/turns.h"

#include "common/base/i18n.h"
#include "common/options/shared-params.h"
#include "plugins/gimp/drawable.h"
#include "plugins/gimp/locks.h"
#include "plugins/gimp/move.h"
#include "plugins/gimp/turn-layout.h"

/* A sheet among several is at least cut out, so the first speaks for all. */
static gboolean changes_image(const GPtrArray *records) {
  const TallyTurn first = tally_turn_at(records, 0);
  return first.moves && first.target != TALLY_TURN_NOTHING;
}

static TallyRect canvas_of(TallyImage image) {
  return (TallyRect){0, 0, gimp_image_get_width(image), gimp_image_get_height(image)};
}

static void set_canvas(TallyImage image, TallyRect wanted) {
  if (!tally_rect_equal(wanted, canvas_of(image)))
    gimp_image_resize(image, wanted.width, wanted.height, -wanted.x, -wanted.y);
}

/* A lone layer is the picture. */
static gboolean canvas_follows(TallyItem drawable, TallyTurnTarget target) {
  TallyImage image = gimp_item_get_image(drawable);
  g_autoptr(GArray) layers = tally_image_layers(image);
  return target == TALLY_TURN_IMAGE ||
         (layers->len == 1 && gimp_item_is_layer(drawable) &&
          tally_rect_equal(tally_drawable_place(drawable), canvas_of(image)));
}

static GArray *items_of(TallyImage image) {
  GArray *items = tally_image_layers(image);
  g_autoptr(GArray) channels = tally_image_channels(image);
  g_autoptr(GArray) paths = tally_image_paths(image);
  g_array_append_vals(items, channels->data, channels->len);
  return g_array_append_vals(items, paths->data, paths->len);
}

/* Several sheets are cut from copies of the drawable, so nothing else is concerned. */
static GArray *items_concerned(TallyItem drawable, const GPtrArray *records) {
  if (records->len == 1 && tally_turn_at(records, 0).target == TALLY_TURN_IMAGE)
    return items_of(gimp_item_get_image(drawable));
  if (records->len == 1 && tally_item_is_chained(drawable))
    return tally_outermost_chained(gimp_item_get_image(drawable));
  return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof drawable), &drawable, 1);
}

static TallyMove move_for(TallyItem drawable, const GPtrArray *records, guint index) {
  const TallyTurn turn = tally_turn_at(records, index);
  const TallyRect place = tally_drawable_place(drawable);
  const gboolean whole = records->len == 1 && turn.target == TALLY_TURN_IMAGE;
  return tally_move_of(turn, place, whole ? canvas_of(gimp_item_get_image(drawable)) : place);
}

static gboolean check_items(TallyItem drawable, const GArray *items, const GPtrArray *records,
                            GError **error) {
  for (guint i = 0; i < items->len; i++)
    if (!tally_check_unlocked(g_array_index(items, TallyItem, i), TALLY_LOCK_ANY, error))
      return FALSE;
  for (guint index = 0; index < records->len; index++) {
    const TallyMove move = move_for(drawable, records, index);
    for (guint i = 0; i < items->len; i++)
      if (!tally_check_movable(g_array_index(items, TallyItem, i), &move, error))
        return FALSE;
  }
  return TRUE;
}

/* Channels end with the canvas, so it must hold both their old place and their new one. */
static void make_room(TallyImage image, TallyMove *move) {
  const TallyRect room = tally_rect_around(canvas_of(image), move->target);
  TallyRect *const rects[] = {&move->input, &move->result, &move->frame, &move->target};
  set_canvas(image, room);
  for (size_t i = 0; i < G_N_ELEMENTS(rects); i++) {
    rects[i]->x -= room.x;
    rects[i]->y -= room.y;
  }
}

static void move_items(TallyItem drawable, const GArray *items, const GPtrArray *records) {
  TallyImage image = gimp_item_get_image(drawable);
  TallyMove move = move_for(drawable, records, 0);
  const gboolean follows = canvas_follows(drawable, move.turn.target);
  if (follows)
    make_room(image, &move);
  for (guint i = 0; i < items->len; i++)
    tally_move_item(g_array_index(items, TallyItem, i), &move, items->len == 1);
  if (follows)
    set_canvas(image, move.target);
}

static TallyItem add_group_above(TallyItem drawable) {
  TallyImage image = gimp_item_get_image(drawable);
  TallyItem group = tally_group_new(image, _("Sheets"));
  const gboolean is_layer = gimp_item_is_layer(drawable);
  TallyItem parent = is_layer ? AS_ITEM(gimp_item_get_parent(drawable)) : TALLY_NONE;
  gimp_image_insert_layer(image, AS_LAYER(group), AS_LAYER(parent),
                          is_layer ? gimp_image_get_item_position(image, drawable) : 0);
  return group;
}

/* The layer that they came from is kept, and hidden. */
static TallyItem cut_out_sheets(TallyItem drawable, const GPtrArray *records) {
  TallyImage image = gimp_item_get_image(drawable);
  const gboolean follows = canvas_follows(drawable, tally_turn_at(records, 0).target);
  TallyItem group = add_group_above(drawable);
  for (guint i = 0; i < records->len; i++) {
    const TallyMove move = move_for(drawable, records, i);
    g_autofree char *name = g_strdup_printf(_("Sheet %d"), move.turn.sheet);
    TallyItem sheet = AS_ITEM(gimp_layer_new_from_drawable(AS_DRAWABLE(drawable), image));
    gimp_item_set_name(sheet, name);
    gimp_item_set_visible(sheet, TRUE);
    gimp_image_insert_layer(image, AS_LAYER(sheet), AS_LAYER(group), (int)i);
    tally_move_item(sheet, &move, TRUE);
  }
  if (gimp_item_is_layer(drawable))
    gimp_item_set_visible(drawable, FALSE);
  if (follows)
    set_canvas(image, tally_rect_around(canvas_of(image), tally_drawable_place(group)));
  return group;
}

/* GIMP would move only the selected pixels, and move what is chained once for each link. */
static TallyItem make_unhindered(TallyItem drawable, const GArray *items,
                                 const GPtrArray *records) {
  TallyImage image = gimp_item_get_image(drawable);
  TallyItem selection =
      gimp_selection_is_empty(image) ? TALLY_NONE : AS_ITEM(gimp_selection_save(image));
  g_autoptr(GArray) chained = tally_unchain_image(image);
  TallyItem result = drawable;
  gimp_selection_none(image);
  if (records->len > 1)
    result = cut_out_sheets(drawable, records);
  else
    move_items(drawable, items, records);
  for (guint i = 0; i < chained->len; i++)
    tally_chain_item(g_array_index(chained, TallyItem, i), TRUE);
  if (selection) {
    gimp_image_select_item(image, GIMP_CHANNEL_OP_REPLACE, selection);
    gimp_image_remove_channel(image, AS_CHANNEL(selection));
  }
  return result;
}

gboolean tally_make_turns(TallyItem drawable, const GPtrArray *records, TallyItem *result,
                          GError **error) {
  *result = TALLY_NONE;
  if (!changes_image(records))
    return TRUE;
  TallyImage image = gimp_item_get_image(drawable);
  g_autoptr(GArray) items = items_concerned(drawable, records);
  if (!check_items(drawable, items, records, error))
    return FALSE;
  const TallyTurn first = tally_turn_at(records, 0);
  gimp_context_push();
  gimp_context_set_defaults();
  gimp_context_set_interpolation(GIMP_INTERPOLATION_CUBIC);
  tally_set_background(drawable, first.background,
                       tally_format_is_linear(tally_drawable_format(drawable)));
  gimp_image_undo_group_start(image);
  *result = make_unhindered(drawable, items, records);
  gimp_image_undo_group_end(image);
  gimp_context_pop();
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

gboolean tally_apply_turns(TallyCall *call, const GPtrArray *records, GError **error) {
  if (tally_options_int(call->options, &tally_param_output) != TALLY_TO_IMAGE ||
      !changes_image(records))
    return tally_make_turns(call->drawable, records, &call->result, error);
  TallyItem copy = duplicate(call->drawable);
  TallyImage image = gimp_item_get_image(copy);
  tally_unlock_image(image);
  const gboolean made = tally_make_turns(copy, records, &call->result, error);
  if (!made)
    gimp_image_delete(image);
  else if (call->mode != GIMP_RUN_NONINTERACTIVE)
    gimp_display_new(image);
  return made;
}
