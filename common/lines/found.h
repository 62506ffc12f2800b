/* The lines that were found, as a record. */
#pragma once

#include "common/lines/result.h"
#include "common/report/record.h"

/* What is reported of each line. */
typedef struct {
  const double *angles; /* the accumulator's, in degrees */
  double angle_range[2];
  double longest_gap, shortest_segment;
} TallyLineRules;

/* Fills the record's `lines`, its rows and its strokes. */
gboolean tally_record_lines(TallyRecord *record, const TallyLineRules *rules,
                            const TallyHough *hough, const TallyHoughResult *result,
                            gboolean with_rows, GError **error);
