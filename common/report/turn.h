/* The result of a TALLY_OUTPUT_TRANSFORM filter: how its input, or one sheet of it, is moved. Each
 * of its records has one. */
#pragma once

#include "common/base/geometry.h"
#include "common/report/record.h"

typedef enum { TALLY_CANVAS_KEEP, TALLY_CANVAS_GROW, TALLY_CANVAS_CROP } TallyCanvas;
typedef enum { TALLY_TURN_LAYER, TALLY_TURN_IMAGE, TALLY_TURN_NOTHING } TallyTurnTarget;

typedef struct {
  gboolean moves;       /* else every pixel stays as it is */
  gboolean only_turns;  /* the whole picture, of square pixels, about its centre */
  double degrees;       /* clockwise */
  TallyMatrix matrix;   /* from the input's pixel centres to the result's */
  int width, height;    /* of the result */
  int sheet;            /* from 1 if sheets were looked for, and else 0 */
  gboolean has_corners; /* it is cut out of the input */
  TallyQuad corners;
  TallyCanvas canvas;
  TallyTurnTarget target; /* for a front end that has layers */
  /* Colours as the source stores them, but never premultiplied, and alpha. The type's white is 1,
   * and a border's median may lie beyond 0 to 1. */
  double background[4];
  gboolean background_was_given; /* by the user, and not taken from the picture */
} TallyTurn;

void tally_record_set_turn(TallyRecord *record, const TallyTurn *turn);
TallyTurn tally_record_turn(const TallyRecord *record);

/* Changes a size to what it is after a turn that only turns. */
void tally_turned_size(const TallyTurn *turn, int *width, int *height);
