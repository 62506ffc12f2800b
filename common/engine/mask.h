/* Masks of any kind, as one byte a pixel. */
#pragma once

#include "common/engine/job.h"

/* Sets `mask` to a source that is non-zero where both the `mask` option and the selection keep a
 * pixel, or to NULL if the job has neither. */
gboolean tally_job_open_mask(const TallyJob *job, TallySource **mask, GError **error);

/* Whether a map holds data at this pixel: it is neither transparent, NaN nor nodata. */
gboolean tally_pixel_has_data(const TallyImageInfo *info, const void *pixels, size_t index);
