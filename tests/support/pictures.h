/* Seeded pictures for tests and benchmarks. */
#pragma once

#include "common/image/memory-image.h"

typedef enum {
  TEST_PHOTO,    /* smooth shapes, edges and grain */
  TEST_CONSTANT, /* every update meets in one cell */
  TEST_NOISE,
  TEST_EXTREMES, /* only the lowest and highest value, for the largest sums */
  TEST_HOLES,    /* a photo with zeros, and with NaN and infinity in floats */
  TEST_PATCHES,  /* a few small whole numbers, as labels and masks have */
  TEST_CONTENTS
} TestContent;

extern const char *const test_content_names[TEST_CONTENTS];

/* The caller frees the interleaved samples. Floats run from 0 to 1. */
void *test_pixels_new(const TallyImageInfo *info, TestContent content, guint32 seed);
TallySource *test_picture_new(const TallyImageInfo *info, TestContent content, guint32 seed);
