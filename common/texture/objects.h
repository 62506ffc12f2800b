/* Measures small labels from their own pixels, which are gathered on the host. The cost follows an
 * object's pairs, and neither the number of levels nor its bounding box. */
#pragma once

#include "common/texture/label-values.h"
#include "common/texture/measurement.h"

/* What is gathered for a pixel, at most. */
enum { TALLY_OBJECT_BYTES_PER_PIXEL = 64 };

/* Some labels, in ascending order, and where their results in one channel go. */
typedef struct {
  int count;
  const int64_t *values;
  const TallyRegionResult *results;
  TallyRect bounds;
} TallyLabelBatch;

gboolean tally_measure_objects(const TallyMeasurement *m, int channel, const TallyLabelBatch *batch,
                               GError **error);
