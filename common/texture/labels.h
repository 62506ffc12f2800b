/* Label images: which labels there are, and where. */
#pragma once

#include "common/texture/label-values.h"
#include "common/texture/specimen.h"

enum { TALLY_MAX_LABELS = 1000000 };

/* The non-zero labels in the specimen's area, in ascending order, and how many stretches of rows
 * they come in, which a GPU leaves at 0. */
TallyLabel *tally_labels_survey(TallyJob *job, const TallyChannel *channel,
                                const TallySpecimen *specimen, int *count, size_t *stretches,
                                GError **error);

/* Makes `label` cover `part` too. */
void tally_label_widen(TallyLabel *label, const TallyLabel *part);

TallyRect tally_label_bounds(const TallyLabel *label);
