/* Label images: which labels there are, and where. */
#pragma once

#include "common/engine/job.h"
#include "common/texture/label-values.h"

enum { TALLY_MAX_LABELS = 1000000 };

/* The non-zero labels in the job's region, from the top down. `mask` may be NULL. */
TallyLabel *tally_labels_survey(TallyJob *job, const TallyChannel *channel, TallySource *mask,
                                TallySource *labels, int *count, GError **error);

TallyRect tally_labels_bounds(const TallyLabel *batch, int count);
