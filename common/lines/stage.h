/* The `hough` stage: a whole picture in; its edges, accumulator and lines out. */
#pragma once

#include "common/edges/levelled.h"
#include "common/lines/plan.h"

/* Is handed the result, which lasts until it returns. It must not run a stage. */
typedef gboolean (*TallyHoughReader)(void *context, const TallyHough *hough,
                                     const TallyHoughResult *result, GError **error);

/* `mask` has a byte for each pixel, which is set if it may vote; or is NULL. */
gboolean tally_hough_run(TallyJob *job, TallySource *picture, TallySource *mask,
                         const TallyHoughRun *run, TallyHoughReader read, void *context,
                         GError **error);

/* The same for the job's own picture, where only the pixels of its region vote. */
gboolean tally_hough_run_on_region(TallyJob *job, const TallyLevelled *input,
                                   const TallyHoughRun *run, TallyHoughReader read, void *context,
                                   GError **error);
