/* From the patches' verdicts to a mask that follows the picture's edges. */
#pragma once

#include "common/select/features.h"
#include "common/select/outlining.h"

/* An enlarged map, which borrows the job's image and nothing else. */
TallySource *tally_outline_patches(TallyJob *job, const TallyPatchFeatures *features,
                                   const TallyDepthCell *verdicts, GError **error);

TallyOutliningWork tally_outlining_work(const TallyOutlining *plan, const TallyTile *tile);
