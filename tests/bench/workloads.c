#include "tests/bench/workloads.h"

#include "common/memory-image.h"

#include <math.h>

#define EIGHT_FEATURES                                                                             \
  "features=asm,contrast,correlation,variance,homogeneity,entropy,dissimilarity,mean"

/* Every peak of 400 votes is found and sorted, and only the first is made a line. */
#define TO_SORTED_PEAKS "edges=bright min-votes=400 max-lines=1 refine=off"

#define DOWN_THE_IMAGE "depth=ramp depth-range=0,1 focus=0"

const Workload bench_workloads[] = {
    {"T7", "texture", "window=7 " EIGHT_FEATURES, 4096, 4096, 512, 0, 0},
    {"T31", "texture", "window=31 " EIGHT_FEATURES, 4096, 4096, 512, 0, 0},
    {"M", "cooccurrence", "angles=0", 16384, 16384, 16384, 0, 0},
    {"H180", "lines", TO_SORTED_PEAKS, 4096, 4096, 0, 180, 0},
    {"H1800", "lines", TO_SORTED_PEAKS " angle-step=0.1", 4096, 4096, 0, 1800, 0},
    {"S", "splat", "weights=1,2,1;2,4,2;1,2,1", 4096, 4096, 4096, 0, 4},
    {"S65", "splat", "radius=32", 2048, 2048, 0, 0, 4},
    {"L8", "lens-blur", DOWN_THE_IMAGE " radius=8", 2048, 2048, 2048, 0, 3},
    {"L32", "lens-blur", DOWN_THE_IMAGE " radius=32", 2048, 2048, 2048, 0, 3},
    {"L100", "lens-blur", DOWN_THE_IMAGE " radius=100", 2048, 2048, 2048, 0, 3},
    {"W", "warp", "depth=disc depth-range=0,1 focus=0 shift=32,0", 2048, 2048, 0, 0, 3},
    {"lines", "lines", "", 4096, 4096, 0, 0, 0},
    {"T7-64-levels", "texture", "window=7 levels=64 " EIGHT_FEATURES, 4096, 4096, 0, 0, 0},
    {"T7-256-levels", "texture", "window=7 levels=256 " EIGHT_FEATURES, 4096, 4096, 0, 0, 0},
    {"T7-all-features", "texture", "window=7 features=all", 4096, 4096, 0, 0, 0},
    {"T7-wide", "texture", "window=7 " EIGHT_FEATURES, 20000, 840, 0, 0, 0},
    {"T101", "texture", "window=101 " EIGHT_FEATURES, 4096, 4096, 0, 0, 0},
    {NULL, NULL, NULL, 0, 0, 0, 0, 0},
};

TallySource *bench_open_map(void *source, const TallyParam *param G_GNUC_UNUSED, const char *name,
                            GError **error G_GNUC_UNUSED) {
  const int width = ((TallySource *)source)->info.width,
            height = ((TallySource *)source)->info.height;
  const TallyImageInfo info = tally_picture_info(width, height, 1, TALLY_F32);
  const gboolean ramp = g_str_equal(name, "ramp");
  float *depths = g_new(float, (size_t)width *height);
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++)
      depths[y * width + x] = ramp ? (float)y / (float)height
                              : hypot(x - width / 2.0, y - height / 2.0) < width / 4.0 ? 1
                                                                                       : 0.125F;
  return tally_memory_source_new(&info, depths, g_free);
}
