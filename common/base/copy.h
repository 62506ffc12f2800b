/* Large copies, on all cores. */
#pragma once

#include <stddef.h>

/* Rows of bytes in planes; the four strides are in bytes. */
typedef struct {
  void *to;
  const void *from;
  size_t row_size;
  int rows, planes;
  size_t to_row, from_row, to_plane, from_plane;
} TallyCopy;

/* One core cannot copy as fast as a GPU's link delivers. */
void tally_parallel_copy(const TallyCopy *copy);
