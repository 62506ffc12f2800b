#include "tests/bench/workloads.h"

#include "common/image/memory-image.h"

#include <math.h>

#define EIGHT_FEATURES                                                                             \
  "features=asm,contrast,correlation,variance,homogeneity,entropy,dissimilarity,mean"

/* Every peak of 400 votes is found and sorted, and only the first is made a line. */
#define TO_SORTED_PEAKS "edges=bright min-votes=400 max-lines=1 refine=off"

#define DOWN_THE_IMAGE "depth=ramp depth-range=0,1 focus=0"

#define ONLY_EDGES "angle-range=0,0 max-lines=1 refine=off"

const Workload bench_workloads[] = {
    {"T7", "texture", "window=7 " EIGHT_FEATURES, 4096, 4096, .bands = 1, .baseline_side = 512},
    {"T31", "texture", "window=31 " EIGHT_FEATURES, 4096, 4096, .bands = 1, .baseline_side = 512},
    {"M", "cooccurrence", "angles=0", 16384, 16384, .bands = 1, .baseline_side = 16384},
    {"H180", "lines", TO_SORTED_PEAKS, 4096, 4096, .bands = 1, .angles = 180},
    {"H1800", "lines", TO_SORTED_PEAKS " angle-step=0.1", 4096, 4096, .bands = 1,
     .baseline_side = 4096, .angles = 1800, .by_step = TRUE},
    {"Canny", "lines", ONLY_EDGES, 4096, 4096, .bands = 1, .by_step = TRUE},
    {"Canny-unsmoothed", "lines", ONLY_EDGES " smoothing=0", 4096, 4096, .bands = 1,
     .by_step = TRUE},
    {"S", "splat", "weights=1,2,1;2,4,2;1,2,1", 4096, 4096, .bands = 4, .floats = TRUE,
     .baseline_side = 4096},
    {"S65", "splat", "radius=32", 2048, 2048, .bands = 4, .floats = TRUE},
    {"G9", "splat", "shape=gaussian radius=9", 3000, 2000, .bands = 3, .floats = TRUE},
    {"G30", "splat", "shape=gaussian radius=30", 3000, 2000, .bands = 3, .floats = TRUE},
    {"G90", "splat", "shape=gaussian radius=90", 3000, 2000, .bands = 3, .floats = TRUE},
    {"G500", "splat", "shape=gaussian radius=500", 6000, 4000, .bands = 3},
    {"glow", "splat", "shape=gaussian radius=30 threshold=0.5 gain=2 blend=add light-size=24", 6000,
     4000, .bands = 3},
    {"L8", "lens-blur", DOWN_THE_IMAGE " radius=8", 2048, 2048, .bands = 3, .floats = TRUE,
     .baseline_side = 2048},
    {"L32", "lens-blur", DOWN_THE_IMAGE " radius=32", 2048, 2048, .bands = 3, .floats = TRUE,
     .baseline_side = 2048},
    {"L100", "lens-blur", DOWN_THE_IMAGE " radius=100", 2048, 2048, .bands = 3, .floats = TRUE,
     .baseline_side = 2048},

    {"W", "warp", "depth=disc depth-range=0,1 focus=0 shift=32,0", 2048, 2048, .bands = 3,
     .floats = TRUE, .baseline_side = 2048},

    /* One thing changed. */
    {"T7-64-levels", "texture", "window=7 levels=64 " EIGHT_FEATURES, 4096, 4096, .bands = 1},
    {"T7-256-levels", "texture", "window=7 levels=256 " EIGHT_FEATURES, 4096, 4096, .bands = 1},
    {"T7-all-features", "texture", "window=7 features=all", 4096, 4096, .bands = 1},
    {"T7-wide", "texture", "window=7 " EIGHT_FEATURES, 20000, 840, .bands = 1},
    {"T31-64-levels", "texture", "window=31 levels=64 " EIGHT_FEATURES, 4096, 4096, .bands = 1},
    {"T101", "texture", "window=101 " EIGHT_FEATURES, 4096, 4096, .bands = 1},
    {"T101-maximum", "texture", "window=101 features=maximum", 2048, 2048, .bands = 1},
    {"H180-wide", "lines", TO_SORTED_PEAKS, 20000, 840, .bands = 1, .angles = 180},
    {"L32-wide", "lens-blur", DOWN_THE_IMAGE " radius=32", 20000, 512, .bands = 3, .floats = TRUE},
    {"L500", "lens-blur", DOWN_THE_IMAGE " radius=500", 2048, 2048, .bands = 3, .floats = TRUE},

    /* Each filter as it comes, on a photograph. */
    {"texture", "texture", "", 6000, 4000, .bands = 3},
    {"cooccurrence", "cooccurrence", "", 6000, 4000, .bands = 3},
    {"lines", "lines", "", 6000, 4000, .bands = 3},
    {"straighten", "straighten", "", 6000, 4000, .bands = 3},
    {"splat", "splat", "", 6000, 4000, .bands = 3},
    {"lens-blur", "lens-blur", "", 6000, 4000, .bands = 3},
    {"warp", "warp", "depth=disc", 6000, 4000, .bands = 3},
    {"depth", "depth", "depth=small-disc", 6000, 4000, .bands = 3},
    {"select-texture", "select-texture", "sample=disc", 6000, 4000, .bands = 3},
    {0},
};

TallySource *bench_open_map(void *source, const TallyParam *param G_GNUC_UNUSED, const char *name,
                            GError **error G_GNUC_UNUSED) {
  const TallyImageInfo *image = &((TallySource *)source)->info;
  const int shrink = g_str_equal(name, "small-disc") ? 8 : 1,
            width = tally_divide_up(image->width, shrink),
            height = tally_divide_up(image->height, shrink);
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
