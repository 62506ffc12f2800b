/* Times the workloads, each after checking its result, and prints one JSON object for each.
 * It needs only GLib and the NVIDIA driver. */
#include "common/report/json.h"
#include "cuda/backend.h"
#include "tests/bench/baselines.h"
#include "tests/bench/workloads.h"
#include "tests/support/outcome.h"
#include "tests/support/pictures.h"

#include <stdlib.h>
#include <time.h>

enum { MOST_RUNS = 99, REFERENCE_SIDE = 64 };

#define EDGE_MAP "edge-map=wanted angle-range=0,0 max-lines=1 edge-high=0.12"

/* They run on the CPU, and so are no part of the kernels' time. */
static const char *const surveys[] = {"survey", "digits", "luma-range", "extremes", NULL};

static struct {
  gboolean cpu, kernels_only;
  int runs, threads, side;
  char *contents, *picture_file, *cold_device;
} flags = {.runs = 9, .threads = 1};

typedef struct {
  double kernel_ms, call_ms, cpu_ms;
  char device[128];
} Timing;

typedef struct {
  TallyEngine *engine;
  const Workload *workload;
  TallySource *source;
  const char *options;
  TallyOverrides overrides;
  gboolean roughly; /* a baseline in floats, which need only keep the light */
} Run;

static Timing run_once(const Run *run, TestOutcome *outcome) {
  g_autoptr(TallyOptions) options =
      test_options_new(run->workload->filter, "%s %s", run->workload->options, run->options);
  g_autoptr(TallyJob) job = tally_job_new(run->engine, options, run->source);
  job->overrides = run->overrides;
  tally_job_open_maps(job, bench_open_map, run->source, NULL);
  const gint64 start = g_get_monotonic_time();
  const clock_t cpu_start = clock();
  test_outcome_run(outcome, job);
  Timing timing = {0, (double)(g_get_monotonic_time() - start) / 1e3,
                   (double)(clock() - cpu_start) * 1e3 / CLOCKS_PER_SEC, ""};
  if (outcome->error) {
    g_printerr("%s: %s\n", run->workload->name, outcome->error->message);
    exit(EXIT_FAILURE);
  }
  for (guint i = 0; i < job->timings->len; i++) {
    if (!g_strv_contains(surveys, g_array_index(job->timings, TallyTiming, i).stage))
      timing.kernel_ms += g_array_index(job->timings, TallyTiming, i).kernel_seconds * 1e3;
    g_strlcpy(timing.device, g_array_index(job->timings, TallyTiming, i).device,
              sizeof timing.device);
  }
  return timing;
}

static int compare_doubles(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values) {
  qsort(values, flags.runs, sizeof *values, compare_doubles);
  return values[flags.runs / 2];
}

static char *compare_means(const TestOutcome *expected, const TestOutcome *actual) {
  double totals[2] = {0, 0};
  for (int i = 0; i < 2; i++) {
    const TallyRaster *raster = (i ? actual : expected)->rasters->pdata[0];
    for (size_t at = 0; at < tally_raster_size(raster) / sizeof(float); at++)
      totals[i] += ((const float *)raster->samples)[at];
  }
  return ABS(totals[1] / totals[0] - 1) < 0.02 ? NULL : g_strdup("its mean is off");
}

static void require_same(const Run *run, char *difference) {
  if (difference) {
    g_printerr("%s is wrong with %s: %s\n", run->workload->name, run->options, difference);
    exit(EXIT_FAILURE);
  }
}

static Timing check_and_time(const Run *run, const TestOutcome *expected) {
  g_auto(TestOutcome) outcome = {0};
  Timing timing = run_once(run, &outcome);
  require_same(run, run->roughly ? compare_means(expected, &outcome)
                                 : test_outcome_compare(expected, &outcome));
  double kernel[MOST_RUNS], call[MOST_RUNS], cpu[MOST_RUNS];
  for (int i = 0; i < flags.runs; i++) {
    timing = run_once(run, &outcome);
    kernel[i] = timing.kernel_ms;
    call[i] = timing.call_ms;
    cpu[i] = timing.cpu_ms;
  }
  timing.kernel_ms = median(kernel);
  timing.call_ms = median(call);
  timing.cpu_ms = median(cpu);
  return timing;
}

static void add_number(TallyRecord *record, const char *name, double value) {
  tally_record_add(record, name, g_variant_new_double((double)(gint64)(value * 1e4 + 0.5) / 1e4),
                   TALLY_IN_JSON);
}

static void add_text(TallyRecord *record, const char *name, const char *text) {
  tally_record_add(record, name, g_variant_new_string(text), TALLY_IN_JSON);
}

static TallySource *picture(const Workload *workload, int width, int height, TestContent content) {
  const TallyImageInfo info =
      tally_picture_info(width, height, workload->bands, workload->floats ? TALLY_F32 : TALLY_U8);
  g_autoptr(TallySource) source = test_picture_new(&info, content, 1);
  if (!workload->angles)
    return g_steal_pointer(&source);
  g_autoptr(TallyEngine) engine = tally_engine_new(tally_cuda_new());
  g_auto(TestOutcome) edges = {0};
  run_once(&(Run){engine,
                  &(Workload){.name = "edges", .filter = "lines", .options = EDGE_MAP},
                  source,
                  "device=cpu",
                  {0},
                  FALSE},
           &edges);
  return tally_memory_source_new(
      &info, g_steal_pointer(&((TallyRaster *)edges.rasters->pdata[0])->samples), g_free);
}

static char *read_samples(TallySource *source, size_t *size) {
  const TallyRect all = tally_image_bounds(&source->info);
  *size = tally_rect_area(all) * tally_pixel_size(&source->info);
  char *samples = g_malloc(*size);
  source->read(source, all, samples, NULL);
  return samples;
}

static void add_votes(TallyRecord *record, TallySource *edges, int angles) {
  size_t size, points = 0;
  g_autofree char *samples = read_samples(edges, &size);
  for (size_t i = 0; i < size; i++)
    points += samples[i] != 0;
  add_number(record, "share_set", (double)points / (double)size);
  add_number(record, "megavotes", (double)points * angles / 1e6);
}

static void add_bytes(TallyRecord *record, const Workload *workload, const TallySource *source,
                      const TestOutcome *outcome) {
  const size_t depth = strstr(workload->options, "depth=") ? sizeof(float) : 0;
  add_number(record, "input_mb",
             (double)(tally_rect_area(tally_image_bounds(&source->info)) *
                      (tally_pixel_size(&source->info) + depth)) /
                 1e6);
  add_number(record, "output_mb",
             outcome->opened ? (double)tally_raster_size(outcome->rasters->pdata[0]) / 1e6 : 0);
}

/* The threaded path, which the timed runs are checked against, is itself checked on a small
 * picture. */
static void check_against_reference(Run run, TestContent content) {
  g_autoptr(TallySource) small = picture(run.workload, REFERENCE_SIDE, REFERENCE_SIDE, content);
  g_auto(TestOutcome) expected = {0};
  run.source = small;
  run.overrides.reference = TRUE;
  run_once(&run, &expected);
  run.overrides.reference = FALSE;
  g_auto(TestOutcome) actual = {0};
  run_once(&run, &actual);
  require_same(&run, test_outcome_compare(&expected, &actual));
}

/* With the whole picture as one tile, the kernels' time is that of data already on the device. */
static const TallyOverrides one_tile = {.tile_width = TALLY_MAX_SIDE,
                                        .tile_height = TALLY_MAX_SIDE};

static double time_baseline(Run run, TestContent content) {
  const int side = MIN(run.workload->baseline_side, run.source->info.width);
  g_autoptr(TallyEngine) baselines = tally_engine_new(tally_cuda_new_with(bench_baselines));
  g_autoptr(TallySource) crop =
      side < run.source->info.width ? picture(run.workload, side, side, content) : NULL;
  g_auto(TestOutcome) expected = {0};
  const double scale = (double)tally_rect_area(tally_image_bounds(&run.source->info)) / side / side;
  run = (Run){baselines,    run.workload, crop ? crop : run.source,
              "device=cpu", one_tile,     run.workload->floats};
  run_once(&run, &expected);
  run.options = "device=cuda";
  return check_and_time(&run, &expected).kernel_ms * scale;
}

static void time_gpu(Run run, TestContent content, const TestOutcome *expected,
                     TallyRecord *record) {
  run.options = "device=cuda";
  run.overrides = one_tile;
  const Timing whole = check_and_time(&run, expected);
  add_text(record, "device", whole.device);
  add_number(record, "kernel_ms", whole.kernel_ms);
  if (run.workload->by_step) {
    g_autoptr(TallyEngine) repeaters = tally_engine_new(tally_cuda_new_with(bench_repeaters));
    Run repeated = run;
    repeated.engine = repeaters;
    add_number(record, "step_ms",
               (check_and_time(&repeated, expected).kernel_ms - whole.kernel_ms) / BENCH_REPEATS);
  }
  if (flags.kernels_only)
    return;
  run.overrides = (TallyOverrides){0};
  const Timing tiled = check_and_time(&run, expected);
  add_number(record, "tiled_kernel_ms", tiled.kernel_ms);
  add_number(record, "call_ms", tiled.call_ms);
  if (run.workload->baseline_side)
    add_number(record, "baseline_ms", time_baseline(run, content));
}

/* The first call of a process, from before the engine starts until it has ended. */
static void time_cold(Run run, const TestOutcome *expected, TallyRecord *record) {
  g_autofree char *options = g_strconcat("device=", flags.cold_device, NULL);
  g_auto(TestOutcome) outcome = {0};
  run_once(&run, &outcome); /* so that the result's memory is there */
  if (g_str_equal(flags.cold_device, "auto"))
    add_number(record, "cpu_call_ms", run_once(&run, &outcome).call_ms);
  run.options = options;
  run.engine = tally_engine_new(tally_cuda_new());
  const Timing timing = run_once(&run, &outcome);
  const gint64 start = g_get_monotonic_time();
  tally_engine_free(run.engine);
  add_text(record, "device", timing.device);
  add_number(record, "call_ms", timing.call_ms + (double)(g_get_monotonic_time() - start) / 1e3);
  require_same(&run, test_outcome_compare(expected, &outcome));
}

static void time_cpu(Run run, const TestOutcome *expected, TallyRecord *record) {
  g_autofree char *options = g_strdup_printf("device=cpu threads=%d", flags.threads);
  run.options = options;
  const Timing timing = check_and_time(&run, expected);
  add_text(record, "device", timing.device);
  add_number(record, "threads", flags.threads);
  add_number(record, "call_ms", timing.call_ms);
  add_number(record, "mp_per_cpu_second",
             (double)tally_rect_area(tally_image_bounds(&run.source->info)) / timing.cpu_ms / 1e3);
}

static void save_input(TallySource *source) {
  size_t size;
  g_autofree char *samples = read_samples(source, &size);
  if (!g_file_set_contents(flags.picture_file, samples, (gssize)size, NULL))
    exit(EXIT_FAILURE);
}

static void measure(TallyEngine *engine, const Workload *workload, TestContent content) {
  g_autoptr(TallySource) source = picture(workload, flags.side ? flags.side : workload->width,
                                          flags.side ? flags.side : workload->height, content);
  if (flags.picture_file) {
    save_input(source);
    return;
  }
  g_autoptr(TallyRecord) record = tally_record_new();
  g_auto(TestOutcome) expected = {0};
  const Run run = {engine, workload, source, "device=cpu", {0}, FALSE};
  if (!flags.cold_device)
    check_against_reference(run, content);
  run_once(&run, &expected);
  add_text(record, "workload", workload->name);
  add_text(record, "input", test_content_names[content]);
  add_number(record, "megapixels",
             (double)tally_rect_area(tally_image_bounds(&source->info)) / 1e6);
  add_bytes(record, workload, source, &expected);
  if (workload->angles)
    add_votes(record, source, workload->angles);
  if (flags.cold_device)
    time_cold(run, &expected, record);
  else if (flags.cpu)
    time_cpu(run, &expected, record);
  else
    time_gpu(run, content, &expected, record);
  g_autoptr(GString) line = g_string_new(NULL);
  tally_json_append_record(line, record);
  g_print("%s\n", line->str);
}

int main(int argc, char **argv) {
  const GOptionEntry entries[] = {
      {"cpu", 0, 0, G_OPTION_ARG_NONE, &flags.cpu, "Time the CPU, not the GPU", NULL},
      {"threads", 0, 0, G_OPTION_ARG_INT, &flags.threads, "CPU threads (1)", "N"},
      {"runs", 0, 0, G_OPTION_ARG_INT, &flags.runs, "Runs to take the median of (9)", "N"},
      {"side", 0, 0, G_OPTION_ARG_INT, &flags.side, "Use a square picture of this size", "N"},
      {"inputs", 0, 0, G_OPTION_ARG_STRING, &flags.contents, "Any of photo,constant,noise (photo)",
       "LIST"},
      {"cold", 0, 0, G_OPTION_ARG_STRING, &flags.cold_device,
       "Time one call with its start-up, on auto, cpu or cuda", "DEVICE"},
      {"save-input", 0, 0, G_OPTION_ARG_FILENAME, &flags.picture_file,
       "Write the input as bare samples for a peer, and time nothing", "FILE"},
      {"kernels-only", 0, 0, G_OPTION_ARG_NONE, &flags.kernels_only,
       "Leave out whole calls and baselines, for a profiler", NULL},
      G_OPTION_ENTRY_NULL,
  };
  g_autoptr(GOptionContext) context = g_option_context_new("[WORKLOAD...]");
  g_autoptr(GError) error = NULL;
  g_option_context_add_main_entries(context, entries, NULL);
  if (!g_option_context_parse(context, &argc, &argv, &error)) {
    g_printerr("%s\n", error->message);
    return 2;
  }
  flags.runs = CLAMP(flags.runs, 1, MOST_RUNS);
  g_autoptr(TallyEngine) engine = tally_engine_new(tally_cuda_new());
  for (const Workload *workload = bench_workloads; workload->name; workload++)
    for (int content = 0; content < TEST_CONTENTS; content++)
      if ((argc == 1 || g_strv_contains((const char *const *)argv + 1, workload->name)) &&
          strstr(flags.contents ? flags.contents : "photo", test_content_names[content]))
        measure(engine, workload, (TestContent)content);
  return 0;
}
