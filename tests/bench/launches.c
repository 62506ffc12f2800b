/* Times every kernel launch at each filter's largest options, and prints each job's longest as
 * JSON. A desktop's watchdog resets a GPU whose launch takes too long. */
#include "common/report/json.h"
#include "cuda/backend.h"
#include "cuda/driver.h"
#include "tests/bench/inputs.h"
#include "tests/support/outcome.h"
#include "tests/support/pictures.h"

#include <stdlib.h>

enum { LONGEST_FLOW = 999, COARSE_SIDE = 128 };

#define LARGEST_MATRIX "levels=256 features=all "
#define FINEST_STEPS "angle-step=0.01 rho-step=0.25 gradient-window=0 min-votes=1 max-lines=10000 "

#define EIGHT_OFFSETS(y) "1," y ";2," y ";3," y ";4," y ";5," y ";6," y ";7," y ";8," y
#define MOST_OFFSETS                                                                               \
  "offsets='" EIGHT_OFFSETS("1") ";" EIGHT_OFFSETS("2") ";" EIGHT_OFFSETS("3") ";" EIGHT_OFFSETS(  \
      "4") ";" EIGHT_OFFSETS("5") ";" EIGHT_OFFSETS("6") ";" EIGHT_OFFSETS("7") ";" EIGHT_OFFSETS("8") "' "

static const struct {
  const char *name, *filter, *options;
} jobs[] = {
    {"largest window", "texture", LARGEST_MATRIX "window=255"},
    {"largest window, merged", "texture", LARGEST_MATRIX "window=255 combine=merge"},
    {"windows apart", "texture", LARGEST_MATRIX "window=255 step=255"},
    {"most offsets", "texture", LARGEST_MATRIX MOST_OFFSETS "window=255"},
    {"most offsets, merged", "texture", LARGEST_MATRIX MOST_OFFSETS "window=127 combine=merge"},
    {"most offsets, few levels", "texture",
     "levels=2 features=all " MOST_OFFSETS "window=127 combine=merge"},
    {"largest window, usual levels", "texture", "features=all window=255"},
    {"largest matrix", "cooccurrence", LARGEST_MATRIX "distance=1024"},
    {"most matrices", "cooccurrence", LARGEST_MATRIX MOST_OFFSETS "labels=patches"},
    {"every pixel votes", "lines", "edges=bright threshold=0 min-votes=1 max-lines=10000"},
    {"finest steps", "lines", FINEST_STEPS "edges=bright"},
    {"every edge is traced", "lines", "edge-high=0 min-votes=1 max-lines=10000"},
    {"finest steps, Canny", "lines", FINEST_STEPS "smoothing=10 edge-low=0"},
    {"widest search, page", "straighten", "mode=page max-angle=45"},
    {"widest search, photo", "straighten", "mode=photo max-angle=45"},
    {"largest turn", "straighten", "angle=45 canvas=grow background=transparent"},
    {"largest disc", "splat", "radius=500"},
    {"largest Gaussian", "splat", "radius=500 shape=gaussian"},
    {"largest Gaussian, mixed sizes", "splat", "radius=500 shape=gaussian size-map=noise"},
    {"largest Gaussian, few lights", "splat", "radius=500 shape=gaussian threshold=0.95"},
    {"densest star", "splat", "radius=500 shape=star points=32"},
    {"largest disc, few lights", "splat", "radius=500 threshold=0.95"},
    {"largest star", "splat", "radius=500 shape=star points=32 size-map=ramp"},
    {"largest blur", "lens-blur", "radius=500"},
    {"largest blur, by depth", "lens-blur", "radius=500 depth=disc snap-edges=32 highlights=100"},
    {"largest blur, mixed depths", "lens-blur", "radius=500 depth=noise focus=0.5 blades=32"},
    {"largest lights", "splat", "radius=2 threshold=0.5 light-size=200"},
    {"largest blur, by a shape", "lens-blur",
     "radius=500 focus-shape=ground subject=ramp grain=1 highlights=9 light-size=200 sharpness=s"},
    {"longest reach", "depth", "depth=noise subject=disc reach=750"},
    {"shortest reach", "depth", "depth=noise subject=disc reach=1"},
    {"coarse map", "depth", "depth=coarse"},
    {"most strokes", "depth", "strokes=noise subject=disc"},
    {"smallest window", "select-texture", "sample=disc window=10"},
    {"largest window", "select-texture", "sample=disc window=1000"},
    {"largest shift, mixed depths", "warp", "depth=noise focus=0 shift=1000,0"},
    {"all flow to one place", "warp", "flow=inward"},
    {"largest shift", "warp", "depth=disc focus=0 shift=1000,1000 stereo=anaglyph"},
};

/* Some of these jobs take hours, but their tiles are all alike. */
static struct {
  int side;
  double seconds;
  const char *contents;
} flags = {4900, 0.5, "photo,constant,noise"};

static TallyDriver real;
static GHashTable *kernel_names;

static struct {
  CUevent started, ended;
  CUfunction slowest;
  float longest_ms;
  double total_ms;
  int count, cancelled;
} watch;

static CUresult name_function(CUfunction *function, CUmodule module, const char *name) {
  const CUresult result = real.module_get_function(function, module, name);
  if (result == CUDA_SUCCESS)
    g_hash_table_insert(kernel_names, *function, (void *)g_intern_string(name));
  return result;
}

static void require(CUresult result) {
  g_autoptr(GError) error = NULL;
  if (!tally_driver_check(&real, result, "timing a launch", &error))
    g_error("%s", error->message);
}

static CUresult time_launch(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                            unsigned block_x, unsigned block_y, unsigned block_z,
                            unsigned shared_bytes, CUstream stream, void **arguments,
                            void **extra) {
  float milliseconds;
  require(real.event_create(&watch.started, 0));
  require(real.event_create(&watch.ended, 0));
  require(real.event_record(watch.started, stream));
  require(real.launch_kernel(function, grid_x, grid_y, grid_z, block_x, block_y, block_z,
                             shared_bytes, stream, arguments, extra));
  require(real.event_record(watch.ended, stream));
  require(real.stream_synchronize(stream));
  require(real.event_elapsed_time(&milliseconds, watch.started, watch.ended));
  require(real.event_destroy(watch.started));
  require(real.event_destroy(watch.ended));
  if (milliseconds >= watch.longest_ms) {
    watch.longest_ms = milliseconds;
    watch.slowest = function;
  }
  watch.count++;
  watch.total_ms += milliseconds;
  g_atomic_int_set(&watch.cancelled, watch.total_ms > 1e3 * flags.seconds);
  return CUDA_SUCCESS;
}

static void print_longest(const char *filter, const char *name, TestContent content, double done) {
  g_autoptr(TallyRecord) record = tally_record_new();
  tally_record_add(record, "filter", g_variant_new_string(filter), TALLY_IN_JSON);
  tally_record_add(record, "workload", g_variant_new_string(name), TALLY_IN_JSON);
  tally_record_add(record, "input", g_variant_new_string(test_content_names[content]),
                   TALLY_IN_JSON);
  tally_record_add(record, "kernel",
                   g_variant_new_string(g_hash_table_lookup(kernel_names, watch.slowest)),
                   TALLY_IN_JSON);
  tally_record_add(record, "longest_ms", g_variant_new_double(watch.longest_ms), TALLY_IN_JSON);
  tally_record_add(record, "launches", g_variant_new_double(watch.count), TALLY_IN_JSON);
  tally_record_add(record, "kernel_ms", g_variant_new_double(watch.total_ms), TALLY_IN_JSON);
  tally_record_add(record, "share_done", g_variant_new_double(done), TALLY_IN_JSON);
  g_autoptr(GString) line = g_string_new(NULL);
  tally_json_append_record(line, record);
  g_print("%s\n", line->str);
}

/* Within the longest flow of the centre, every pixel lands there. */
static TallySource *inward_flow(int side) {
  const TallyImageInfo info = tally_raster_info(side, side, 2, TALLY_F32);
  float *flow = g_new(float, 2 * (size_t)side * side), *next = flow;
  for (int y = 0; y < side; y++)
    for (int x = 0; x < side; x++) {
      *next++ = (float)CLAMP(side / 2 - x, -LONGEST_FLOW, LONGEST_FLOW) + 0.5F;
      *next++ = (float)CLAMP(side / 2 - y, -LONGEST_FLOW, LONGEST_FLOW) + 0.5F;
    }
  return tally_memory_source_new(&info, flow, g_free);
}

static TallySource *open_map(void *source, const TallyParam *param, const char *name,
                             GError **error) {
  const TallyImageInfo grey = tally_picture_info(flags.side, flags.side, 1, TALLY_U8),
                       coarse = tally_picture_info(COARSE_SIDE, COARSE_SIDE, 1, TALLY_U8);
  if (g_str_equal(name, "coarse"))
    return test_picture_new(&coarse, TEST_NOISE, 2);
  if (g_str_equal(name, "inward"))
    return inward_flow(flags.side);
  if (g_str_equal(name, "noise") || g_str_equal(name, "patches"))
    return test_picture_new(&grey, *name == 'n' ? TEST_NOISE : TEST_PATCHES, 2);
  return bench_open_map(source, param, name, error);
}

static void measure(TallyEngine *engine, TestContent content, const char *const *filters) {
  const TallyImageInfo info = tally_picture_info(flags.side, flags.side, 4, TALLY_U8);
  g_autoptr(TallySource) source = test_picture_new(&info, content, 1);
  for (size_t i = 0; i < G_N_ELEMENTS(jobs); i++) {
    if (*filters && !g_strv_contains(filters, jobs[i].filter))
      continue;
    g_autoptr(TallyOptions) options =
        test_options_new(jobs[i].filter, "%s device=cuda", jobs[i].options);
    g_autoptr(TallyJob) job = tally_job_new(engine, options, source);
    g_auto(TestOutcome) outcome = {0};
    memset(&watch, 0, sizeof watch);
    job->front.cancelled = &watch.cancelled;
    tally_job_open_maps(job, open_map, source, NULL);
    test_outcome_run(&outcome, job);
    if (outcome.error && !watch.cancelled) {
      g_printerr("%s: %s\n", jobs[i].name, outcome.error->message);
      exit(EXIT_FAILURE);
    }
    print_longest(jobs[i].filter, jobs[i].name, content, outcome.progress);
  }
}

int main(int argc, char **argv) {
  const GOptionEntry entries[] = {
      {"side", 0, 0, G_OPTION_ARG_INT, &flags.side, "The square picture's size (4900)", "N"},
      {"seconds", 0, 0, G_OPTION_ARG_DOUBLE, &flags.seconds,
       "Cancel a job once its kernels have taken this long (0.5)", "S"},
      {"inputs", 0, 0, G_OPTION_ARG_STRING, &flags.contents, "Any of photo,constant,noise (all)",
       "LIST"},
      G_OPTION_ENTRY_NULL,
  };
  g_autoptr(GOptionContext) context = g_option_context_new("[FILTER...]");
  g_autoptr(GError) error = NULL;
  g_option_context_add_main_entries(context, entries, NULL);
  /* The backend calls through this table, so two of its entries are wrapped. */
  TallyDriver *driver = g_option_context_parse(context, &argc, &argv, &error)
                            ? (TallyDriver *)tally_driver_load(&error)
                            : NULL;
  if (!driver) {
    g_printerr("launches: %s\n", error->message);
    return EXIT_FAILURE;
  }
  real = *driver;
  driver->module_get_function = name_function;
  driver->launch_kernel = time_launch;
  kernel_names = g_hash_table_new(NULL, NULL);
  g_autoptr(TallyEngine) engine = tally_engine_new(tally_cuda_new());
  for (int content = 0; content < TEST_CONTENTS; content++)
    if (strstr(flags.contents, test_content_names[content]))
      measure(engine, (TestContent)content, (const char *const *)argv + 1);
  return EXIT_SUCCESS;
}
