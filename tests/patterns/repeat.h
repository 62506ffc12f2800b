/* Runs one kernel over one image again and again, since a lost update may be rare. */
#pragma once

#include "common/image/image.h"
#include "tests/patterns/arguments.h"

typedef struct {
  const char *kernels; /* launched in turn; between spaces */
  int blocks, size;
  size_t shared_bytes;
  const void *expected; /* the result starts as zeros */
  size_t result_size;
} Pattern;

/* 2,000 times on a GPU, or TALLY_TEST_REPEATS times; once under emulation, where nothing varies. */
void pattern_check(const Pattern *pattern, const TallyImageInfo *info, const void *pixels);
