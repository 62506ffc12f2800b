/* What the launch code passes to the kernels that make maps. All pointers are to device memory. */
#pragma once

#include "common/depth/averaging.h"
#include "common/depth/enlarging.h"
#include "common/depth/rounds.h"
#include "common/depth/spreading.h"

typedef struct {
  TallyRefiningWork work;
  TallyPass pass;
} TallyPassArguments;
