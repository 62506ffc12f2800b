#include "tests/bench/workloads.h"

#include "common/filters.h"
#include "common/options/stock-presets.h"

#define EIGHT_FEATURES                                                                             \
  "features=asm,contrast,correlation,variance,homogeneity,entropy,dissimilarity,mean"

/* Every peak of 400 votes is found and sorted, and only the first is made a line. */
#define TO_SORTED_PEAKS "edges=bright min-votes=400 max-lines=1 refine=off"

#define DOWN_THE_IMAGE "depth=ramp depth-range=0,1 focus=0"

#define ONLY_EDGES "angle-range=0,0 max-lines=1 refine=off"

static const Workload named[] = {
    {"T7", "texture", "window=7 " EIGHT_FEATURES, 4096, 4096, .samples = "grey8",
     .baseline_side = 512},
    {"T31", "texture", "window=31 " EIGHT_FEATURES, 4096, 4096, .samples = "grey8",
     .baseline_side = 512},
    {"M", "cooccurrence", "angles=0", 16384, 16384, .samples = "grey8", .baseline_side = 16384},
    {"H180", "lines", TO_SORTED_PEAKS, 4096, 4096, .samples = "grey8", .angles = 180},
    {"H1800", "lines", TO_SORTED_PEAKS " angle-step=0.1", 4096, 4096, .samples = "grey8",
     .baseline_side = 4096, .angles = 1800, .by_step = TRUE},
    {"lines-16MP", "lines", "", 4000, 4000, .samples = "rgb8"},
    {"Canny", "lines", ONLY_EDGES, 4096, 4096, .samples = "grey8", .by_step = TRUE},
    {"Canny-unsmoothed", "lines", ONLY_EDGES " smoothing=0", 4096, 4096, .samples = "grey8",
     .by_step = TRUE},
    {"S", "splat", "weights=1,2,1;2,4,2;1,2,1", 4096, 4096, .samples = "rgba-float",
     .baseline_side = 4096},
    {"D10", "splat", "radius=10", 3000, 2000, .samples = "rgb-float"},
    {"D30", "splat", "radius=30", 3000, 2000, .samples = "rgb-float"},
    {"D60", "splat", "radius=60", 3000, 2000, .samples = "rgb-float"},
    {"G9", "splat", "shape=gaussian radius=9", 3000, 2000, .samples = "rgb-float"},
    {"G30", "splat", "shape=gaussian radius=30", 3000, 2000, .samples = "rgb-float"},
    {"G90", "splat", "shape=gaussian radius=90", 3000, 2000, .samples = "rgb-float"},
    {"G500", "splat", "shape=gaussian radius=500", 6000, 4000, .samples = "rgb8"},
    {"glow", "splat", "preset=glow", 6000, 4000, .samples = "rgb8"},
    {"L8", "lens-blur", DOWN_THE_IMAGE " radius=8", 2048, 2048, .samples = "rgb-float",
     .baseline_side = 2048},
    {"L32", "lens-blur", DOWN_THE_IMAGE " radius=32", 2048, 2048, .samples = "rgb-float",
     .baseline_side = 2048},
    {"L100", "lens-blur", DOWN_THE_IMAGE " radius=100", 2048, 2048, .samples = "rgb-float",
     .baseline_side = 2048},
    {"L32-alpha", "lens-blur", DOWN_THE_IMAGE " radius=32", 2048, 2048, .samples = "rgba-float"},
    {"L100-alpha", "lens-blur", DOWN_THE_IMAGE " radius=100", 2048, 2048, .samples = "rgba-float"},
    {"L60-24MP", "lens-blur", "depth=scene radius=60", 6000, 4000, .samples = "rgb8"},
    {"N10", "lens-blur", "radius=10", 3000, 2000, .samples = "rgb-float"},
    {"N30", "lens-blur", "radius=30", 3000, 2000, .samples = "rgb-float"},
    {"N60", "lens-blur", "radius=60", 3000, 2000, .samples = "rgb-float"},
    {"W", "warp", "depth=disc depth-range=0,1 focus=0 shift=32,0", 2048, 2048,
     .samples = "rgb-float", .baseline_side = 2048},

    /* One thing changed. */
    {"T7-64-levels", "texture", "window=7 levels=64 " EIGHT_FEATURES, 4096, 4096,
     .samples = "grey8"},
    {"T7-256-levels", "texture", "window=7 levels=256 " EIGHT_FEATURES, 4096, 4096,
     .samples = "grey8"},
    {"T7-all-features", "texture", "window=7 features=all", 4096, 4096, .samples = "grey8"},
    {"T7-wide", "texture", "window=7 " EIGHT_FEATURES, 20000, 840, .samples = "grey8"},
    {"T31-64-levels", "texture", "window=31 levels=64 " EIGHT_FEATURES, 4096, 4096,
     .samples = "grey8"},
    {"T31-256-levels", "texture", "window=31 levels=256 " EIGHT_FEATURES, 4096, 4096,
     .samples = "grey8"},
    {"T101", "texture", "window=101 " EIGHT_FEATURES, 4096, 4096, .samples = "grey8"},
    {"T101-maximum", "texture", "window=101 features=maximum", 2048, 2048, .samples = "grey8"},
    {"H180-wide", "lines", TO_SORTED_PEAKS, 20000, 840, .samples = "grey8", .angles = 180},
    {"L32-wide", "lens-blur", DOWN_THE_IMAGE " radius=32", 20000, 512, .samples = "rgb-float"},
    {"L500", "lens-blur", DOWN_THE_IMAGE " radius=500", 2048, 2048, .samples = "rgb-float"},
};

/* The maps without which a filter or a preset has nothing to do. */
static const char *const maps_needed[][2] = {{"warp", "depth=scene"},
                                             {"depth", "depth=small-disc"},
                                             {"select-texture", "sample=disc"},
                                             {"lens-blur:portrait", "depth=scene"}};

static void add_stock(GArray *workloads, const char *filter, const char *name, const char *preset) {
  const char *maps = "";
  for (size_t i = 0; i < G_N_ELEMENTS(maps_needed); i++)
    if (g_str_equal(maps_needed[i][0], filter) || g_str_equal(maps_needed[i][0], name))
      maps = maps_needed[i][1];
  g_autofree char *options = g_strstrip(g_strjoin(" ", preset, maps, NULL));
  const Workload workload = {g_intern_string(name), filter, g_intern_string(options),
                             .samples = "rgb8"};
  g_array_append_val(workloads, workload);
}

GArray *bench_list_workloads(void) {
  GArray *workloads = g_array_new(FALSE, FALSE, sizeof(Workload));
  g_array_append_vals(workloads, named, G_N_ELEMENTS(named));
  for (const TallyFilter *const *each = tally_filters; *each; each++) {
    const char *filter = (*each)->name;
    add_stock(workloads, filter, filter, "");
    for (size_t i = 0; i < G_N_ELEMENTS(stock_presets); i++)
      if (g_str_equal(stock_presets[i].filter, filter)) {
        g_autofree char *name = g_strjoin(":", filter, stock_presets[i].name, NULL);
        add_stock(workloads, filter, name, stock_presets[i].options);
      }
  }
  return workloads;
}
