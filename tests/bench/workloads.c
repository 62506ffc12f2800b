#include "tests/bench/workloads.h"

#define EIGHT_FEATURES                                                                             \
  "features=asm,contrast,correlation,variance,homogeneity,entropy,dissimilarity,mean"

/* Every peak of 400 votes is found and sorted, and only the first is made a line. */
#define TO_SORTED_PEAKS "edges=bright min-votes=400 max-lines=1 refine=off"

const Workload bench_workloads[] = {
    {"T7", "texture", "window=7 " EIGHT_FEATURES, 4096, 4096, 512, 0},
    {"T31", "texture", "window=31 " EIGHT_FEATURES, 4096, 4096, 512, 0},
    {"M", "cooccurrence", "angles=0", 16384, 16384, 16384, 0},
    {"H180", "lines", TO_SORTED_PEAKS, 4096, 4096, 0, 180},
    {"H1800", "lines", TO_SORTED_PEAKS " angle-step=0.1", 4096, 4096, 0, 1800},
    {"lines", "lines", "", 4096, 4096, 0, 0},
    {"T7-64-levels", "texture", "window=7 levels=64 " EIGHT_FEATURES, 4096, 4096, 0, 0},
    {"T7-256-levels", "texture", "window=7 levels=256 " EIGHT_FEATURES, 4096, 4096, 0, 0},
    {"T7-all-features", "texture", "window=7 features=all", 4096, 4096, 0, 0},
    {"T7-wide", "texture", "window=7 " EIGHT_FEATURES, 20000, 840, 0, 0},
    {"T101", "texture", "window=101 " EIGHT_FEATURES, 4096, 4096, 0, 0},
    {NULL, NULL, NULL, 0, 0, 0, 0},
};
