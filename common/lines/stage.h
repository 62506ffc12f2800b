/* The `hough` stage: a whole picture in; its edges, accumulator and lines out. */
#pragma once

#include "common/edges/levelled.h"
#include "common/lines/plan.h"

/* Is handed the result, which lasts until it returns. It must not run a stage. */
typedef gboolean (*TallyHoughReader)(void *context, const TallyHough *hough,
                                     const TallyHoughResult *result, GError **error);

/* Only the pixels of the job's region vote. */
gboolean tally_hough_run(TallyJob *job, const TallyLevelled *input, const TallyHoughRun *run,
                         TallyHoughReader read, void *context, GError **error);
