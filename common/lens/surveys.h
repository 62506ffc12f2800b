/* What a lens learns from the whole picture. Each stage's result is an array of 32-bit counts. */
#pragma once

#include "common/engine/job.h"
#include "common/lens/footing.h"
#include "common/lens/grain.h"

/* The plan of the `footing` and `noise` stages. */
typedef struct {
  int step;
  TallyFooting footing;
  TallyCoding coding;
} TallyLensSurvey;

/* Moves `ground` from the picture's middle to the subject's nearest end, if it has one. */
gboolean tally_survey_footing(TallyJob *job, TallySource *subject, TallyMapScale scale,
                              TallyFocusShape *ground, GError **error);

/* Sets the grain's sigmas to `amount` times those of the job's picture. */
gboolean tally_survey_noise(TallyJob *job, const TallyCoding *coding, double amount,
                            TallyGrain *grain, GError **error);
