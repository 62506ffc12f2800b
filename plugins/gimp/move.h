/* Moves one layer, channel or path by a turn, with GIMP's own transforms. */
#pragma once

#include "common/report/turn.h"
#include "plugins/gimp/gimp.h"

/* The rectangles are on the canvas. */
typedef struct {
  TallyTurn turn;
  TallyRect input, result; /* between which the turn's matrix goes */
  TallyRect frame, target; /* a layer that covers the first comes to cover the second */
} TallyMove;

/* `frame` is the input itself, or the canvas if all of the image moves. */
TallyMove tally_move_of(TallyTurn turn, TallyRect input, TallyRect frame);

/* Fails for a group that the perspective would stretch without bounds. */
gboolean tally_check_movable(TallyItem item, const TallyMove *move, GError **error);

/* With the context's interpolation and background. Nothing may be selected or chained. Unless the
 * item is `alone` in moving, it keeps any transparency, through which the others show. */
void tally_move_item(TallyItem item, const TallyMove *move, gboolean alone);
