#include "plugins/gimp/move.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "plugins/gimp/drawable.h"
#include "plugins/gimp/turn-layout.h"

/* In area. Only what comes near the horizon grows more. */
#define MOST_GROWTH 16.0

static TallyRect target_of(const TallyMove *move) {
  TallyTurn turn = move->turn;
  if (turn.only_turns) {
    turn.width = move->frame.width;
    turn.height = move->frame.height;
    tally_turned_size(&turn, &turn.width, &turn.height);
    return tally_turn_place(&turn, move->frame);
  }
  if (tally_rect_equal(move->frame, move->input) || turn.has_corners ||
      turn.canvas == TALLY_CANVAS_CROP)
    return move->result;
  return turn.canvas == TALLY_CANVAS_GROW ? tally_rect_around(move->frame, move->result)
                                          : move->frame;
}

TallyMove tally_move_of(TallyTurn turn, TallyRect input, TallyRect frame) {
  TallyMove move = {turn, input, tally_turn_place(&turn, input), frame, {0}};
  move.target = target_of(&move);
  return move;
}

/* GIMP counts from a pixel's corner, and drops whatever has a divisor below a fiftieth. So the
 * divisor is made 1 at the result's middle. */
static TallyMatrix canvas_matrix(const TallyMove *move) {
  const TallyTurn *turn = &move->turn;
  const TallyMatrix back = tally_matrix_inverse(turn->matrix);
  const double divisor = tally_matrix_divisor(
      &turn->matrix, tally_move_point(&back, (TallyXY){turn->width / 2.0, turn->height / 2.0}));
  TallyMatrix matrix = tally_matrix_then(
      tally_matrix_then(tally_matrix_shift(-move->input.x - 0.5, -move->input.y - 0.5),
                        turn->matrix),
      tally_matrix_shift(move->result.x + 0.5, move->result.y + 0.5));
  for (size_t i = 0; i < G_N_ELEMENTS(matrix.at); i++)
    matrix.at[i] /= divisor;
  return matrix;
}

static gboolean stays_bounded(TallyItem layer, const TallyMove *move) {
  if (move->turn.only_turns)
    return TRUE;
  const TallyMatrix matrix = canvas_matrix(move);
  const TallyRect place = tally_drawable_place(layer);
  const TallyQuad outline = tally_quad_around(place.x, place.y, place.width, place.height),
                  moved = tally_move_quad(&matrix, outline), box = tally_quad_bounds(&moved);
  for (int i = 0; i < 4; i++)
    if (tally_matrix_divisor(&matrix, outline.corners[i]) <= 0)
      return FALSE;
  return tally_quad_area(&box) <=
         MOST_GROWTH * (double)tally_rect_area(tally_rect_around(place, move->target));
}

gboolean tally_check_movable(TallyItem item, const TallyMove *move, GError **error) {
  if (!gimp_item_is_group(item) || stays_bounded(item, move))
    return TRUE;
  g_autofree char *name = gimp_item_get_name(item);
  return tally_fail(
      error, TALLY_ERROR_INPUT,
      _("The group “%s” would become too large, so nothing was changed. Merge its layers first"),
      name);
}

static void resize_layer(TallyItem layer, TallyRect wanted) {
  const TallyRect place = tally_drawable_place(layer);
  gimp_layer_resize(AS_LAYER(layer), wanted.width, wanted.height, place.x - wanted.x,
                    place.y - wanted.y);
}

static void transform(TallyItem item, const TallyMove *move, GimpTransformResize resizing) {
  const TallyRect frame = move->frame;
  gimp_context_set_transform_resize(resizing);
  if (move->turn.only_turns) {
    gimp_item_transform_rotate(item, move->turn.degrees * (G_PI / 180), FALSE,
                               frame.x + frame.width / 2.0, frame.y + frame.height / 2.0);
    return;
  }
  const TallyMatrix matrix = canvas_matrix(move);
  const double *at = matrix.at;
  gimp_item_transform_matrix(item, at[0], at[1], at[2], at[3], at[4], at[5], at[6], at[7], at[8]);
}

/* GIMP 3 would make their empty corners black. */
static void give_alpha(TallyItem item) {
  g_autoptr(GArray) children = gimp_item_is_group(item) ? tally_item_children(item) : NULL;
  for (guint i = 0; children && i < children->len; i++)
    give_alpha(g_array_index(children, TallyItem, i));
  if (!children && gimp_item_is_layer(item))
    gimp_layer_add_alpha(AS_LAYER(item));
}

/* The target, and what it is made of. */
static TallyRect working_area(TallyItem layer, const TallyMove *move) {
  TallyRect read = tally_drawable_place(layer);
  if (move->turn.has_corners) {
    read =
        tally_turn_reads(&move->turn, (TallyRect){0, 0, move->result.width, move->result.height});
    read.x += move->input.x;
    read.y += move->input.y;
  }
  return tally_rect_around(read, move->target);
}

/* Clipping keeps GIMP from making pixels up to the horizon, only to throw them away. */
static void move_into_target(TallyItem layer, const TallyMove *move) {
  const gboolean clips = !move->turn.only_turns;
  give_alpha(layer);
  if (clips)
    resize_layer(layer, working_area(layer, move));
  transform(layer, move, clips ? GIMP_TRANSFORM_RESIZE_CLIP : GIMP_TRANSFORM_RESIZE_ADJUST);
  resize_layer(layer, move->target);
}

void tally_move_item(TallyItem item, const TallyMove *move, gboolean alone) {
  const gboolean covers =
      gimp_item_is_layer(item) && tally_rect_equal(tally_drawable_place(item), move->frame);
  if (gimp_item_is_layer(item) && !gimp_item_is_group(item) &&
      (covers || !stays_bounded(item, move))) {
    const gboolean has_alpha = gimp_drawable_has_alpha(AS_DRAWABLE(item));
    move_into_target(item, move);
    if (covers && (alone || !has_alpha) && tally_turn_fills_corners(&move->turn, has_alpha))
      gimp_layer_flatten(AS_LAYER(item));
    return;
  }
  give_alpha(item);
  transform(item, move, GIMP_TRANSFORM_RESIZE_ADJUST);
  if (covers && move->turn.has_corners) /* a group */
    resize_layer(item, move->target);
}
