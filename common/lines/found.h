/* The lines that were found, as geometry and as a record. */
#pragma once

#include "common/lines/hough.h"
#include "common/options/options.h"
#include "common/report/record.h"

/* Fills the record's `lines`, and its rows. `angles` are the accumulator's, in degrees. */
void tally_record_lines(TallyRecord *record, const TallyOptions *options, const double *angles,
                        const TallyHough *hough, const TallyHoughResult *result);

typedef struct {
  double x1, y1, x2, y2; /* from the centre of the top left pixel */
  gboolean whole;        /* a line from edge to edge, not a segment */
  gboolean has_segments; /* for a whole line */
} TallyStroke;

/* Each line of a record, followed by its segments: an array of TallyStroke. */
GArray *tally_record_strokes(const TallyRecord *record, int width, int height);
