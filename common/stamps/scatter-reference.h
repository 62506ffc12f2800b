/* Stamping by its definition: every source, every slice, every tap. */
#pragma once

#include "common/stamps/stamps.h"

/* What a filter does around the stamping. */
typedef struct {
  TallyEmitter (*emitter_at)(const void *context, int layer, int x, int y);
  void (*expose)(const TallyStamping *plan, const int64_t *sums, TallyExposure *exposure);
  void (*develop)(const void *context, int x, int y, TallyExposure exposure);
} TallyReferenceSteps;

void tally_scatter_reference(const TallyStamping *plan, TallyRect cells,
                             const TallyReferenceSteps *steps, const void *context);
