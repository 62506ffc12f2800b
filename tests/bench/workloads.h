/* The jobs that are timed. */
#pragma once

#include "common/image.h"

typedef struct {
  const char *name;
  const char *filter, *options;
  int width, height;
  int baseline_side; /* of the square that the baseline is timed on; 0 if it has none */
  int angles;        /* for a workload whose input is the picture's edge map; else 0 */
} Workload;

/* Ends with a NULL name. */
extern const Workload bench_workloads[];
