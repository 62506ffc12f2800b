#include "tests/bench/workloads.h"

#define EIGHT_FEATURES                                                                             \
  "features=asm,contrast,correlation,variance,homogeneity,entropy,dissimilarity,mean"

const Workload bench_workloads[] = {
    {"T7", "texture", "window=7 " EIGHT_FEATURES, 4096, 4096, 512},
    {"T31", "texture", "window=31 " EIGHT_FEATURES, 4096, 4096, 512},
    {"M", "cooccurrence", "angles=0", 16384, 16384, 16384},
    {"T7-64-levels", "texture", "window=7 levels=64 " EIGHT_FEATURES, 4096, 4096, 0},
    {"T7-256-levels", "texture", "window=7 levels=256 " EIGHT_FEATURES, 4096, 4096, 0},
    {"T7-all-features", "texture", "window=7 features=all", 4096, 4096, 0},
    {"T7-wide", "texture", "window=7 " EIGHT_FEATURES, 20000, 840, 0},
    {"T101", "texture", "window=101 " EIGHT_FEATURES, 4096, 4096, 0},
    {NULL, NULL, NULL, 0, 0, 0},
};
