/* The jobs that are timed, and their inputs. */
#pragma once

#include "common/engine/job.h"

typedef struct {
  const char *name;
  const char *filter, *options;
  int width, height;
  int bands;
  gboolean floats;   /* linear light, not 8 bits */
  int baseline_side; /* of the square that the baseline is timed on; 0 if it has none */
  int angles;        /* for a workload whose input is the picture's edge map */
  gboolean by_step;  /* its Canny or its voting is also timed alone */
} Workload;

/* Ends with a NULL name. */
extern const Workload bench_workloads[];

/* A TallyMapOpener for the depth maps "ramp" and "disc". Its context is the source. */
TallySource *bench_open_map(void *source, const TallyParam *param, const char *name,
                            GError **error);
