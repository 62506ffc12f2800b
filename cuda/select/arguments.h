/* What the launch code passes to the kernels that select by texture. All pointers are to device
 * memory. */
#pragma once

#include "common/select/marking.h"
#include "common/select/outlining.h"
#include "common/select/summing.h"

typedef struct {
  TallySummingWork work;
  int scale;
} TallyBlurArguments;
