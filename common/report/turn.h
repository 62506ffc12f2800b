/* The result of a TALLY_OUTPUT_TRANSFORM filter: the turn that levels its input. */
#pragma once

#include "common/report/record.h"

typedef enum { TALLY_CANVAS_KEEP, TALLY_CANVAS_GROW, TALLY_CANVAS_CROP } TallyCanvas;
typedef enum { TALLY_TURN_LAYER, TALLY_TURN_IMAGE, TALLY_TURN_NOTHING } TallyTurnTarget;

typedef struct {
  double degrees;   /* clockwise; 0 leaves every pixel as it is */
  double matrix[9]; /* row by row, from the input's pixel centres to the result's */
  TallyCanvas canvas;
  TallyTurnTarget target; /* for a front end that has layers */
  /* Colours as the source stores them, but never premultiplied, and alpha. The type's white is 1,
   * and a border's median may lie beyond 0 to 1. */
  double background[4];
  gboolean background_was_given; /* by the user, and not taken from the picture */
} TallyTurn;

void tally_record_set_turn(TallyRecord *record, const TallyTurn *turn);
TallyTurn tally_record_turn(const TallyRecord *record);

/* Changes a size to what it is after the turn. */
void tally_turned_size(const TallyTurn *turn, int *width, int *height);
