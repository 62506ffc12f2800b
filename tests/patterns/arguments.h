/* What the write-conflict tests pass to their kernels. */
#pragma once

#include "common/base/portable.h"

enum { PATTERN_THREADS = 256, PATTERN_THRESHOLD = 200, PATTERN_SUMS = 21 };

typedef struct {
  const void *input;
  int width, height;
  int size; /* of whatever the pattern keeps in shared memory */
  void *result;
} PatternArguments;
