/* `cooccurrence` with labels. */
#pragma once

#include "common/texture/feature-records.h"

/* Adds a record for each label of the specimen, in ascending order. */
gboolean tally_measure_labels(const TallyMeasurement *m, const TallyFeatureNames *names,
                              GError **error);
