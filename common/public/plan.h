/* What a TallyPlan holds. */
#pragma once

#include "common/engine/job.h"
#include "common/public/arrays.h"

typedef struct {
  const TallyParam *param; /* NULL for the image */
  TallyCheckedArray array;
  const TallyArray *copy; /* on the image's GPU, of a map that came on the host; or NULL */
} TallyPlanInput;

struct TallyPlan {
  TallyContext *context;
  TallyOptions *options;
  GArray *inputs; /* of TallyPlanInput, the image first */
  GPtrArray *tones;
  TallySource *image;
  TallyJob *job;
};

const char *tally_input_name(const TallyPlanInput *input);

/* NULL is the plan's own. */
gboolean tally_plan_region(const TallyPlan *plan, const TallyRegion *region, TallyRect *rect,
                           GError **error);
