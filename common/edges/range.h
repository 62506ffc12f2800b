/* Which stored values are black and white to the filters that look for edges. */
#pragma once

#include "common/edges/levelling.h"
#include "common/engine/job.h"

/* Fails unless it is grey or RGB, and not too large. */
gboolean tally_check_luma_image(const TallyImageInfo *image, GError **error);

TallyLumaReader tally_luma_reader(const TallyImageInfo *image);

/* Samples that fill little of their type's range are stretched only if `faint_too`. Its stage,
 * `luma-range`, has a TallyLumaReader for a plan and gives each tile's TallyLumaExtent. */
gboolean tally_survey_range(TallyJob *job, TallySource *source, gboolean faint_too,
                            TallySampleRange *range, GError **error);
