/* The `boxes` stage: the means of boxes of pixels. */
#pragma once

#include "common/engine/job.h"
#include "common/straighten/box-means.h"

/* Of the job's source, row by row. `mask` may be NULL. */
gboolean tally_average_boxes(TallyJob *job, TallySource *mask, const TallyBoxes *boxes,
                             uint8_t *cells, GError **error);

static inline TallyBoxTile tally_box_tile(const void *plan, const TallyTile *tile) {
  return (TallyBoxTile){*(const TallyBoxes *)plan, tile->cells,     tile->pixels,
                        tile->inputs[0],           tile->inputs[1], tile->result};
}
