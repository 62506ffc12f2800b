/* The outputs that a plan declares, and how a run reaches them. They are numbered from 0. */
#pragma once

#include "common/engine/job.h"

/* While planning. A windowed filter leaves out the size and origin, which follow from the step. */
void tally_job_declare_output(TallyJob *job, const TallyOutputInfo *info);

/* For a region. It borrows its texts from the plan. */
TallyOutputInfo tally_job_output(const TallyJob *job, int index, TallyRect region);

/* The input pixels that a region's results depend on. */
TallyRect tally_job_needs(const TallyJob *job, TallyRect region);

gboolean tally_job_wants_output(const TallyJob *job, int index);

/* Of one that is wanted. */
TallySink *tally_job_open_output(const TallyJob *job, int index, GError **error);

/* Opens one and writes it whole, from the host, if it is wanted. It may run a stage, so a stage's
 * `collect` must not call it for a sink on a GPU. */
gboolean tally_job_write_output(TallyJob *job, int index, const TallyBlock *block, GError **error);
