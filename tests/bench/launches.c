/* Times every kernel launch at each filter's largest options, and prints each job's longest as
 * JSON. A desktop's watchdog resets a GPU whose launch takes too long. */
#include "common/json.h"
#include "cuda/backend.h"
#include "cuda/driver.h"
#include "tests/bench/workloads.h"
#include "tests/support/outcome.h"
#include "tests/support/pictures.h"

#include <stdlib.h>

#define LARGEST_MATRIX "levels=256 features=all "
#define FINEST_STEPS "angle-step=0.01 rho-step=0.25 gradient-window=0 min-votes=1 max-lines=10000 "

static const struct {
  const char *name, *filter, *options;
} jobs[] = {
    {"largest window", "texture", LARGEST_MATRIX "window=255"},
    {"largest window, merged", "texture", LARGEST_MATRIX "window=255 combine=merge"},
    {"windows apart", "texture", LARGEST_MATRIX "window=255 step=255"},
    {"largest matrix", "cooccurrence", LARGEST_MATRIX "distance=1024"},
    {"every pixel votes", "lines", "edges=bright threshold=0 min-votes=1 max-lines=10000"},
    {"finest steps", "lines", FINEST_STEPS "edges=bright"},
    {"finest steps, Canny", "lines", FINEST_STEPS "smoothing=10 edge-low=0"},
    {"widest search, page", "straighten", "mode=page max-angle=45"},
    {"widest search, photo", "straighten", "mode=photo max-angle=45"},
    {"largest disc", "splat", "radius=500"},
    {"largest Gaussian", "splat", "radius=500 shape=gaussian"},
    {"largest star", "splat", "radius=500 shape=star points=32 size-map=ramp"},
    {"largest blur", "lens-blur", "radius=500"},
    {"largest blur, by depth", "lens-blur", "radius=500 depth=disc snap-edges=32 highlights=100"},
    {"largest shift", "warp", "depth=disc focus=0 shift=1000,1000 stereo=anaglyph"},
};

/* Some of these jobs take hours, but their tiles are all alike. */
static struct {
  int side;
  double seconds;
} flags = {4900, 2};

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

static void print_longest(const char *name, TestContent content) {
  g_autoptr(TallyRecord) record = tally_record_new();
  tally_record_add(record, "workload", g_variant_new_string(name), TALLY_IN_JSON);
  tally_record_add(record, "input", g_variant_new_string(test_content_names[content]),
                   TALLY_IN_JSON);
  tally_record_add(record, "kernel",
                   g_variant_new_string(g_hash_table_lookup(kernel_names, watch.slowest)),
                   TALLY_IN_JSON);
  tally_record_add(record, "longest_ms", g_variant_new_double(watch.longest_ms), TALLY_IN_JSON);
  tally_record_add(record, "launches", g_variant_new_double(watch.count), TALLY_IN_JSON);
  g_autoptr(GString) line = g_string_new(NULL);
  tally_json_append_record(line, record);
  g_print("%s\n", line->str);
}

static void measure(TallyEngine *engine, TestContent content) {
  const TallyImageInfo info = tally_picture_info(flags.side, flags.side, 4, TALLY_U8);
  g_autoptr(TallySource) source = test_picture_new(&info, content, 1);
  for (size_t i = 0; i < G_N_ELEMENTS(jobs); i++) {
    g_autoptr(TallyOptions) options =
        test_options_new(jobs[i].filter, "%s device=cuda", jobs[i].options);
    g_autoptr(TallyJob) job = tally_job_new(engine, options, source);
    g_auto(TestOutcome) outcome = {0};
    memset(&watch, 0, sizeof watch);
    job->front.cancelled = &watch.cancelled;
    tally_job_open_maps(job, bench_open_map, source, NULL);
    test_outcome_run(&outcome, job);
    if (outcome.error && !watch.cancelled) {
      g_printerr("%s: %s\n", jobs[i].name, outcome.error->message);
      exit(EXIT_FAILURE);
    }
    print_longest(jobs[i].name, content);
  }
}

int main(int argc, char **argv) {
  const GOptionEntry entries[] = {
      {"side", 0, 0, G_OPTION_ARG_INT, &flags.side, "The square picture's size (4900)", "N"},
      {"seconds", 0, 0, G_OPTION_ARG_DOUBLE, &flags.seconds,
       "Cancel a job once its kernels have taken this long (2)", "S"},
      G_OPTION_ENTRY_NULL,
  };
  g_autoptr(GOptionContext) context = g_option_context_new(NULL);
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
  measure(engine, TEST_NOISE);
  measure(engine, TEST_PHOTO);
  return EXIT_SUCCESS;
}
