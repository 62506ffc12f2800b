#include "tests/support/outcome.h"

#include "common/filters.h"
#include "common/options/presets.h"
#include "common/report/report.h"
#include "cuda/backend.h"

TallyOptions *test_options_new(const char *filter, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *string = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autoptr(GError) error = NULL;
  TallyOptions *options = tally_options_new(tally_filter_find(filter, NULL), TALLY_IN_DRIVER);
  if (!tally_options_parse(options, string, &error))
    g_error("%s", error->message);
  return options;
}

static TallySink *open_raster(void *context, const TallyOutputInfo *info, GError **error) {
  TestOutcome *outcome = context;
  if (outcome->opened == outcome->rasters->len) {
    TallyRaster *raster = tally_raster_new(info, error);
    g_assert(raster);
    memset(raster->samples, 0xEE, tally_raster_size(raster));
    g_ptr_array_add(outcome->rasters, raster);
  }
  TallySink *sink = outcome->rasters->pdata[outcome->opened++];
  return outcome->divert ? outcome->divert(outcome->divert_context, info, sink) : sink;
}

static void note_progress(void *context, double fraction) {
  TestOutcome *outcome = context;
  g_assert_cmpfloat(fraction, <=, 1 + 1e-9);
  outcome->progress = fraction;
}

static void count_notice(void *context, const char *message G_GNUC_UNUSED) {
  ((TestOutcome *)context)->notices++;
}

void test_outcome_run(TestOutcome *outcome, TallyJob *job) {
  if (!outcome->rasters)
    outcome->rasters = g_ptr_array_new_with_free_func((GDestroyNotify)tally_raster_free);
  outcome->opened = 0;
  g_clear_pointer(&outcome->report, g_free);
  g_clear_error(&outcome->error);
  job->front = (TallyFrontEnd){.context = outcome,
                               .open_output = open_raster,
                               .progress = note_progress,
                               .notice = count_notice,
                               .cancelled = job->front.cancelled};
  if (!tally_job_run(job, &outcome->error))
    return;
  g_autoptr(TallyReport) report = tally_report_new(TALLY_FORMAT_JSON);
  tally_report_add(report, "test", 1, job->records, NULL);
  outcome->report = tally_report_take(report, TRUE);
}

void test_outcome_clear(TestOutcome *outcome) {
  g_clear_pointer(&outcome->rasters, g_ptr_array_unref);
  g_clear_pointer(&outcome->report, g_free);
  g_clear_error(&outcome->error);
}

static char *compare_rasters(const TallyRaster *expected, const TallyRaster *actual) {
  const size_t size = tally_raster_size(expected);
  if (size != tally_raster_size(actual))
    return g_strdup("the outputs differ in size");
  if (memcmp(expected->samples, actual->samples, size) == 0)
    return NULL;
  const TallyImageInfo *image = &expected->info.image;
  size_t at = 0;
  while (((const uint8_t *)expected->samples)[at] == ((const uint8_t *)actual->samples)[at])
    at++;
  at /= tally_type_size(image->type);
  return g_strdup_printf("band %zu at %zu,%zu is %.9g, not %.9g", at / image->width / image->height,
                         at % image->width, at / image->width % image->height,
                         tally_load_sample(actual->samples, image->type, at),
                         tally_load_sample(expected->samples, image->type, at));
}

char *test_outcome_compare(const TestOutcome *expected, const TestOutcome *actual) {
  const char *wanted = expected->error ? expected->error->message : expected->report;
  const char *got = actual->error ? actual->error->message : actual->report;
  if (!expected->error && !actual->error && expected->opened == actual->opened)
    for (guint i = 0; i < expected->opened; i++) {
      char *difference = compare_rasters(expected->rasters->pdata[i], actual->rasters->pdata[i]);
      if (difference)
        return difference;
    }
  if (g_str_equal(wanted, got) && (expected->error || expected->opened == actual->opened))
    return NULL;
  return g_strdup_printf("the report is %.600s, not %.600s", got, wanted);
}

const char *test_gpu_kind(char **why) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GArray) devices = tally_cuda_list(&error);
  if (devices && g_str_has_prefix(g_array_index(devices, TallyGpuInfo, 0).name, "Emulated"))
    return "emulated-gpu";
  if (devices && tally_cuda_has_kernels())
    return "gpu";
  if (why)
    *why = g_strdup(error ? error->message : "built without nvcc");
  return NULL;
}

TallyOptions *test_quick_options_new(const TallyFilter *filter, const char *further) {
  /* Where the defaults would be slow on the emulator, or do nothing to a small picture. */
  static const char *const small_ones[][2] = {{"warp", "shift=3,2"},
                                              {"lens-blur", "radius=2"},
                                              {"select-texture", "strokes=1,1,1 window=60"},
                                              {"splat", "radius=3"},
                                              {"lines", "angle-step=15 min-votes=5 max-lines=2"},
                                              {"straighten", "mode=page max-angle=1"}};
  const char *small = "";
  for (size_t i = 0; i < G_N_ELEMENTS(small_ones); i++)
    if (g_str_equal(filter->name, small_ones[i][0]))
      small = small_ones[i][1];
  TallyOptions *options = test_options_new(filter->name, "%s %s", small, further);
  const TallyParam *depth = tally_options_find(options, "depth", NULL);
  if (depth)
    tally_options_set(options, depth, "itself", NULL);
  return options;
}

static TallySource *open_itself(void *source, const TallyParam *param G_GNUC_UNUSED,
                                const char *name G_GNUC_UNUSED, GError **error G_GNUC_UNUSED) {
  return tally_source_borrow(source);
}

TallyJob *test_quick_job_new(TallyEngine *engine, const TallyOptions *options,
                             TallySource *source) {
  TallyJob *job = tally_job_new(engine, options, source);
  g_assert_true(tally_job_open_maps(job, open_itself, source, NULL));
  return job;
}
