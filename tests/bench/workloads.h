/* The jobs that are timed. */
#pragma once

#include <glib.h>

typedef struct {
  const char *name;
  const char *filter, *options;
  int width, height;   /* 0 for the photograph's own */
  const char *samples; /* rgb8, rgba-float and the like */
  int baseline_side;   /* of the square that the baseline is timed on; 0 if it has none */
  int angles;          /* for a workload whose input is the picture's edge map */
  gboolean by_step;    /* its Canny or its voting is also timed alone */
} Workload;

/* An array of Workload: those with short names, then each FILTER with its defaults, followed by
 * each of its stock presets as FILTER:PRESET. */
GArray *bench_list_workloads(void);
