/* Tone curves as tables, for 8 and 16 bits. */
#pragma once

#include "common/engine/job.h"
#include "common/image/light.h"

/* sRGB's if `tone` is NULL. They last at least as long as the job's plan. */
const TallyCurve *tally_curve_tables(const TallyJob *job, const TallyTone *tone,
                                     TallySampleType type, GError **error);
