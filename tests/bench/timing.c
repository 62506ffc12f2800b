#include "tests/bench/timing.h"

#include "tests/bench/inputs.h"

#include <stdlib.h>
#include <time.h>

GHashTable *bench_maps_new(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)tally_source_free);
}

static TallySource *lend_map(void *context, const TallyParam *param, const char *name,
                             GError **error) {
  const Run *run = context;
  if (!g_hash_table_contains(run->maps, name))
    g_hash_table_insert(run->maps, g_strdup(name), bench_open_map(run->source, param, name, error));
  return tally_source_borrow(g_hash_table_lookup(run->maps, name));
}

TallyOptions *bench_options_new(const Run *run) {
  return test_options_new(run->workload->filter, "%s %s", run->workload->options, run->options);
}

TallyJob *bench_job_new(const Run *run, const TallyOptions *options) {
  TallyJob *job = tally_job_new(run->engine, options, run->source);
  job->overrides = run->overrides;
  tally_job_open_maps(job, lend_map, (void *)run, NULL);
  return job;
}

Timing bench_run_once(const Run *run, TestOutcome *outcome) {
  g_autoptr(TallyOptions) options = bench_options_new(run);
  g_autoptr(TallyJob) job = bench_job_new(run, options);
  const gint64 start = g_get_monotonic_time();
  const clock_t cpu_start = clock();
  test_outcome_run(outcome, job);
  Timing timing = {.call_ms = (double)(g_get_monotonic_time() - start) / 1e3,
                   .cpu_ms = (double)(clock() - cpu_start) * 1e3 / CLOCKS_PER_SEC,
                   .runs = 1};
  if (outcome->error) {
    g_printerr("%s: %s\n", run->workload->name, outcome->error->message);
    exit(EXIT_FAILURE);
  }
  for (guint i = 0; i < job->timings->len; i++) {
    const TallyTiming *stage = &g_array_index(job->timings, TallyTiming, i);
    const gboolean on_gpu = !g_str_has_prefix(stage->device, "CPU");
    if (on_gpu)
      timing.kernel_ms += stage->kernel_seconds * 1e3;
    if (on_gpu || !*timing.device)
      g_strlcpy(timing.device, stage->device, sizeof timing.device);
  }
  return timing;
}

static int compare_doubles(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values, int count) {
  qsort(values, count, sizeof *values, compare_doubles);
  return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

Timing bench_repeat(const Run *run, TestOutcome *outcome) {
  double kernel[BENCH_MOST_RUNS], call[BENCH_MOST_RUNS], cpu[BENCH_MOST_RUNS], spent_ms = 0;
  Timing timing;
  int runs = 0;
  do {
    timing = bench_run_once(run, outcome);
    kernel[runs] = timing.kernel_ms;
    call[runs] = timing.call_ms;
    cpu[runs] = timing.cpu_ms;
    spent_ms += timing.call_ms;
  } while (++runs < run->most_runs && spent_ms < 1e3 * run->most_seconds);
  timing.kernel_ms = median(kernel, runs);
  timing.call_ms = median(call, runs);
  timing.cpu_ms = median(cpu, runs);
  timing.runs = runs;
  return timing;
}

static char *compare_means(const TestOutcome *expected, const TestOutcome *actual) {
  double totals[2] = {0, 0};
  for (int i = 0; i < 2; i++) {
    const TallyRaster *raster = (i ? actual : expected)->rasters->pdata[0];
    const size_t count = tally_raster_size(raster) / sizeof(float);
    for (size_t at = 0; at < count; at++)
      totals[i] += ((const float *)raster->samples)[at];
  }
  return ABS(totals[1] / totals[0] - 1) < 0.02 ? NULL : g_strdup("its mean is off");
}

void bench_require_same(const Run *run, const TestOutcome *expected, const TestOutcome *actual) {
  const char *difference =
      run->roughly ? compare_means(expected, actual) : test_outcome_compare(expected, actual);
  if (difference) {
    g_printerr("%s is wrong with %s: %s\n", run->workload->name, run->options, difference);
    exit(EXIT_FAILURE);
  }
}
