/* The result of a TALLY_OUTPUT_SHAPES filter: strokes for its front end to draw. */
#pragma once

#include "common/base/memory.h"
#include "common/report/record.h"

typedef struct {
  double x1, y1, x2, y2; /* from the centre of the top left pixel */
  gboolean whole;        /* a line from edge to edge, not a segment */
  gboolean has_segments; /* for a whole line; they follow it */
} TallyStroke;

/* Takes the items of a list of TallyStroke. */
void tally_record_set_strokes(TallyRecord *record, TallyList *strokes);

/* A new array of TallyStroke. */
GArray *tally_record_strokes(const TallyRecord *record);
