/* Any filter, with any options, on a small image, gives the same bytes or the same error on every
 * backend.
 *
 * An input is a line with a filter's name and options, then a Header, then samples. */
#include "common/filters.h"
#include "common/base/error.h"
#include "common/options/presets.h"
#include "common/options/shared-params.h"
#include "cuda/backend.h"
#include "tests/fuzz/target.h"
#include "tests/support/gpu-test.h"
#include "tests/support/outcome.h"
#include "tests/support/pictures.h"

/* The emulator and the reference are too slow for what takes the tuned path longer than this. */
enum { QUICK_MICROSECONDS = 20000, LONGEST_SIDE = 40, PATIENT_SECONDS = 3 };

typedef struct {
  uint8_t width, height, bands, type, content;
} Layout;

typedef struct {
  Layout image, map;
  uint8_t backend, tile_width, tile_height;
} Header;

typedef struct {
  Header header;
  const uint8_t *samples;
  size_t size;
  const TallyOptions *options;
} Case;

static TallySource *picture_of(const Case *test, Layout layout, size_t skipped) {
  const int width = 1 + layout.width % LONGEST_SIDE, height = 1 + layout.height % LONGEST_SIDE,
            bands = 1 + layout.bands % 5, content = layout.content % (TEST_CONTENTS + 2);
  TallyImageInfo info = (bands > 4 ? tally_raster_info : tally_picture_info)(
      width, height, bands, (TallySampleType)(layout.type % TALLY_SAMPLE_TYPES));
  info.has_nodata = layout.bands > 200;
  uint8_t *pixels = test_pixels_new(&info, (TestContent)(content % TEST_CONTENTS), skipped);
  const size_t size = (size_t)width * height * tally_pixel_size(&info);
  for (size_t i = 0; content >= TEST_CONTENTS && test->size > 0 && i < size; i++)
    pixels[i] = test->samples[(skipped + i) % test->size];
  return tally_memory_source_new(&info, pixels, g_free);
}

/* Most maps must be as large as the image. */
static TallySource *open_map(void *context, const TallyParam *param G_GNUC_UNUSED, const char *name,
                             GError **error G_GNUC_UNUSED) {
  const Case *test = context;
  Layout layout = test->header.map;
  if (*name % 4 != 0) {
    layout.width = test->header.image.width;
    layout.height = test->header.image.height;
  }
  return picture_of(test, layout, (size_t)8 * (uint8_t)*name);
}

/* Some options are slow by their nature. They are cancelled, which must not be slow. */
static int seconds_running, cancelled;

static void *cancel_slow_runs(void *unused G_GNUC_UNUSED) {
  for (;; g_usleep(G_USEC_PER_SEC))
    if (g_atomic_int_add(&seconds_running, 1) >= PATIENT_SECONDS)
      g_atomic_int_set(&cancelled, TRUE);
  return NULL;
}

static void run(const Case *test, const char *settings, TallyOverrides overrides,
                TestOutcome *outcome) {
  static TallyEngine *engine;
  if (!engine) {
    engine = tally_engine_new(tally_cuda_new());
    g_thread_unref(g_thread_new("patience", cancel_slow_runs, NULL));
  }
  g_atomic_int_set(&seconds_running, 0);
  g_atomic_int_set(&cancelled, FALSE);
  g_autoptr(TallyOptions) options = tally_options_copy(test->options);
  g_assert_true(tally_options_parse(options, settings, NULL));
  g_autoptr(TallySource) source = picture_of(test, test->header.image, 0);
  g_autoptr(TallyJob) job = tally_job_new(engine, options, source);
  job->overrides = overrides;
  job->front.cancelled = &cancelled;
  tally_job_open_maps(job, open_map, (void *)test, NULL);
  test_outcome_run(outcome, job);
}

static gboolean was_cancelled(const TestOutcome *outcome) {
  return g_error_matches(outcome->error, TALLY_ERROR, TALLY_ERROR_CANCELLED);
}

static void compare_backends(const Case *test) {
  enum { TILED, BASELINE, REFERENCE, GPU, BACKENDS };
  g_auto(TestOutcome) expected = {0};
  g_auto(TestOutcome) actual = {0};
  const gint64 start = g_get_monotonic_time();
  run(test, "memory=256 device=cpu threads=1", (TallyOverrides){0}, &expected);
  const int backend = test->header.backend % BACKENDS;
  if (was_cancelled(&expected) ||
      (!g_test_initialized() && g_get_monotonic_time() - start > QUICK_MICROSECONDS))
    return;
  g_setenv("TALLY_SIMD", backend == BASELINE ? "baseline" : "", TRUE);
  run(test,
      backend == GPU && test_gpu_kind(NULL) ? "memory=256 device=cuda threads=1"
                                            : "memory=256 device=cpu threads=2",
      (TallyOverrides){backend == REFERENCE, 8 + test->header.tile_width % LONGEST_SIDE,
                       8 + test->header.tile_height % LONGEST_SIDE, FALSE},
      &actual);
  g_unsetenv("TALLY_SIMD");
  g_autofree char *difference =
      was_cancelled(&actual) ? NULL : test_outcome_compare(&expected, &actual);
  g_assert_cmpstr(difference, ==, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const uint8_t *line_end = memchr(data, '\n', size);
  if (!line_end || (size_t)(data + size - line_end) <= sizeof(Header))
    return 0;
  g_autofree char *line = g_strndup((const char *)data, line_end - data);
  g_auto(GStrv) parts = g_strsplit(line, " ", 2);
  const TallyFilter *filter = parts[0] ? tally_filter_find(parts[0], NULL) : NULL;
  g_autoptr(TallyOptions) options = filter ? tally_options_new(filter, TALLY_IN_DRIVER) : NULL;
  if (!options || !tally_options_parse(options, parts[1] ? parts[1] : "", NULL))
    return 0;
  Case test = {.samples = line_end + 1 + sizeof(Header), .options = options};
  test.size = data + size - test.samples;
  memcpy(&test.header, line_end + 1, sizeof(Header));
  compare_backends(&test);
  return 0;
}
