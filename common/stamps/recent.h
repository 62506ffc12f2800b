/* A series of frames or patches has one set of apertures, so the last is kept by the engine. */
#pragma once

#include "common/engine/job.h"
#include "common/stamps/apertures.h"

/* As tally_add_apertures(). */
gboolean tally_add_recent_apertures(const TallyJob *job, TallyStampTable *table,
                                    const TallyAperture *apertures, int count, GError **error);
