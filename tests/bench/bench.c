/* Times workloads, checks their results, and prints one JSON object for each. It needs only GLib
 * and the NVIDIA driver. */
#include "common/report/json.h"
#include "cuda/backend.h"
#include "cuda/driver.h"
#include "tests/bench/baselines.h"
#include "tests/bench/inputs.h"
#include "tests/bench/timing.h"
#include "tests/support/pictures.h"

#include <stdio.h>
#include <stdlib.h>

enum { REFERENCE_SIDE = 64, CAMERA_WIDTH = 6000, CAMERA_HEIGHT = 4000 };

#define EDGE_MAP "edge-map=wanted angle-range=0,0 max-lines=1 edge-high=0.12"

static struct {
  gboolean cpu, kernels_only, list;
  int runs, threads, side;
  double seconds;
  const char *parts, *contents, *samples, *photograph, *picture_file, *cold_device;
} flags = {.runs = 9,
           .threads = 1,
           .seconds = 2,
           .parts = "kernels,call",
           .contents = "photo",
           .samples = "own"};

static TallySource *photograph;

/* With the whole picture as one tile, the kernels' time is that of data already on the device. */
static const TallyOverrides one_tile = {.tile_width = TALLY_MAX_SIDE,
                                        .tile_height = TALLY_MAX_SIDE};

static gboolean times(const char *part) {
  return strstr(flags.parts, part) != NULL;
}

static void add_number(TallyRecord *record, const char *name, double value) {
  tally_record_add(record, name, g_variant_new_double((double)(gint64)(value * 1e6 + 0.5) / 1e6),
                   TALLY_IN_JSON);
}

static void add_text(TallyRecord *record, const char *name, const char *text) {
  tally_record_add(record, name, g_variant_new_string(text), TALLY_IN_JSON);
}

static void print_record(TallyRecord *record) {
  g_autoptr(GString) line = g_string_new(NULL);
  tally_json_append_record(line, record);
  g_print("%s\n", line->str);
}

static double megapixels(const TallySource *source) {
  return (double)tally_rect_area(tally_image_bounds(&source->info)) / 1e6;
}

static TallyImageInfo picture_info(const char *samples, int width, int height) {
  if (!g_regex_match_simple("^(grey|s?rgba?)(8|-float)$", samples, 0, 0)) {
    g_printerr("There are no samples “%s”\n", samples);
    exit(EXIT_FAILURE);
  }
  const int bands = strstr(samples, "rgba") ? 4 : strstr(samples, "rgb") ? 3 : 1;
  TallyImageInfo info =
      tally_picture_info(width, height, bands, strstr(samples, "float") ? TALLY_F32 : TALLY_U8);
  info.linear &= !g_str_has_prefix(samples, "srgb");
  return info;
}

static TallySource *picture(const Run *run, int width, int height, TestContent content) {
  const TallyImageInfo info = picture_info(run->workload->samples, width, height);
  g_autoptr(TallySource) source = photograph && content == TEST_PHOTO
                                      ? bench_fit_photograph(photograph, &info)
                                      : test_picture_new(&info, content, 1);
  if (!run->workload->angles)
    return g_steal_pointer(&source);
  const Workload finding = {.name = "edges", .filter = "lines", .options = EDGE_MAP};
  g_auto(TestOutcome) edges = {0};
  bench_run_once(
      &(Run){
          .engine = run->engine, .workload = &finding, .source = source, .options = "device=cpu"},
      &edges);
  return tally_memory_source_new(
      &info, g_steal_pointer(&((TallyRaster *)edges.rasters->pdata[0])->samples), g_free);
}

static size_t size_of(const TallySource *source) {
  return tally_rect_area(tally_image_bounds(&source->info)) * tally_pixel_size(&source->info);
}

static void add_votes(TallyRecord *record, const TallySource *edges, int angles) {
  const size_t size = size_of(edges);
  size_t points = 0;
  for (size_t i = 0; i < size; i++)
    points += ((const uint8_t *)edges->pixels)[i] != 0;
  add_number(record, "share_set", (double)points / (double)size);
  add_number(record, "megavotes", (double)points * angles / 1e6);
}

static void add_bytes(TallyRecord *record, const Run *run, const TestOutcome *outcome) {
  size_t input = size_of(run->source), output = 0;
  g_autoptr(GList) maps = g_hash_table_get_values(run->maps);
  for (const GList *map = maps; map; map = map->next)
    input += size_of(map->data);
  for (guint i = 0; i < outcome->opened; i++)
    output += tally_raster_size(outcome->rasters->pdata[i]);
  add_number(record, "input_mb", (double)input / 1e6);
  add_number(record, "output_mb", (double)output / 1e6);
}

/* With no GPU to agree with, the CPU is checked against the reference, on a small picture. */
static void check_against_reference(Run run, TestContent content) {
  g_autoptr(TallySource) small = picture(&run, REFERENCE_SIDE, REFERENCE_SIDE, content);
  g_autoptr(GHashTable) maps = bench_maps_new();
  g_auto(TestOutcome) expected = {0}, actual = {0};
  run.source = small;
  run.maps = maps;
  bench_run_once(&run, &actual);
  run.overrides.reference = TRUE;
  bench_run_once(&run, &expected);
  bench_require_same(&run, &expected, &actual);
}

static Timing check_and_time(const Run *run, const TestOutcome *expected, TestOutcome *outcome) {
  bench_run_once(run, outcome);
  bench_require_same(run, expected, outcome);
  return bench_repeat(run, outcome);
}

static double time_baseline(Run run, TestContent content) {
  const int side = MIN(run.workload->baseline_side, run.source->info.width);
  g_autoptr(TallyEngine) baselines = tally_engine_new(tally_cuda_new_with(bench_baselines));
  g_autoptr(TallySource) crop = picture(&run, side, side, content);
  g_autoptr(GHashTable) maps = bench_maps_new();
  g_auto(TestOutcome) expected = {0}, outcome = {0};
  const double scale = megapixels(run.source) / megapixels(crop);
  run.engine = baselines;
  run.source = crop;
  run.maps = maps;
  run.roughly = crop->info.type == TALLY_F32;
  run.options = "device=cpu";
  bench_run_once(&run, &expected);
  run.options = "device=cuda";
  run.overrides = one_tile;
  return check_and_time(&run, &expected, &outcome).kernel_ms * scale;
}

static void time_gpu(Run run, const TestOutcome *expected, TallyRecord *record) {
  g_auto(TestOutcome) outcome = {0};
  Timing timing = {0};
  run.options = "device=cuda";
  if (times("call")) {
    timing = check_and_time(&run, expected, &outcome);
    add_number(record, "tiled_kernel_ms", timing.kernel_ms);
    add_number(record, "call_ms", timing.call_ms);
  }
  run.overrides = one_tile;
  if (times("kernels")) {
    timing = check_and_time(&run, expected, &outcome);
    add_number(record, "kernel_ms", timing.kernel_ms);
  }
  add_text(record, "device", timing.device);
  add_number(record, "runs", timing.runs);
  if (times("kernels") && run.workload->by_step) {
    g_autoptr(TallyEngine) repeaters = tally_engine_new(tally_cuda_new_with(bench_repeaters));
    run.engine = repeaters;
    const double repeated = check_and_time(&run, expected, &outcome).kernel_ms;
    add_number(record, "step_ms", (repeated - timing.kernel_ms) / BENCH_REPEATS);
  }
}

static void time_cpu(Run run, TestOutcome *outcome, TallyRecord *record) {
  const int threads = flags.threads ? flags.threads : tally_processor_count();
  g_autofree char *options = g_strdup_printf("device=cpu threads=%d", threads);
  run.options = options;
  const Timing timing = bench_repeat(&run, outcome);
  add_number(record, "threads", threads);
  add_number(record, "cpu_runs", timing.runs);
  add_number(record, "cpu_call_ms", timing.call_ms);
  add_number(record, "mp_per_cpu_second", 1e3 * megapixels(run.source) / timing.cpu_ms);
}

/* The first call of a process, from before the engine starts until it has ended. */
static void time_cold(Run run, const TestOutcome *expected, TallyRecord *record) {
  g_autofree char *options = g_strconcat("device=", flags.cold_device, NULL);
  g_auto(TestOutcome) outcome = {0};
  bench_run_once(&run, &outcome); /* so that the result's memory is there */
  if (g_str_equal(flags.cold_device, "auto"))
    add_number(record, "cpu_call_ms", bench_run_once(&run, &outcome).call_ms);
  run.options = options;
  run.engine = tally_engine_new(tally_cuda_new());
  const Timing timing = bench_run_once(&run, &outcome);
  const gint64 start = g_get_monotonic_time();
  tally_engine_free(run.engine);
  add_text(record, "device", timing.device);
  add_number(record, "call_ms", timing.call_ms + (double)(g_get_monotonic_time() - start) / 1e3);
  bench_require_same(&run, expected, &outcome);
}

static void check_and_measure(Run run, TestContent content, TallyRecord *record) {
  const gboolean on_gpu = times("kernels") || times("call");
  g_auto(TestOutcome) expected = {0};
  if (!on_gpu)
    check_against_reference(run, content);
  bench_run_once(&run, &expected);
  add_bytes(record, &run, &expected);
  add_number(record, "unchanged", strstr(expected.report, "\"status\": \"unchanged\"") != NULL);
  if (flags.cold_device) {
    time_cold(run, &expected, record);
    return;
  }
  if (times("cpu"))
    time_cpu(run, &expected, record);
  if (on_gpu)
    time_gpu(run, &expected, record);
  if (times("baseline") && run.workload->baseline_side)
    add_number(record, "baseline_ms", time_baseline(run, content));
}

static TallyDriver real_driver;
static int launches;

static CUresult count_launch(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                             unsigned block_x, unsigned block_y, unsigned block_z,
                             unsigned shared_bytes, CUstream stream, void **arguments,
                             void **extra) {
  g_atomic_int_inc(&launches);
  return real_driver.launch_kernel(function, grid_x, grid_y, grid_z, block_x, block_y, block_z,
                                   shared_bytes, stream, arguments, extra);
}

/* The count tells which of a profiler's rows are this workload's. */
static void run_for_profiler(Run run, TallyRecord *record) {
  TallyDriver *driver = (TallyDriver *)tally_driver_load(NULL);
  if (driver && driver->launch_kernel != count_launch) {
    real_driver = *driver;
    driver->launch_kernel = count_launch;
  }
  g_auto(TestOutcome) outcome = {0};
  launches = 0;
  run.options = "device=cuda";
  run.overrides = one_tile;
  bench_run_once(&run, &outcome);
  add_number(record, "launches", launches);
}

static void save(const TallySource *source, const char *name) {
  FILE *file = fopen(name, "wb");
  if (!file || fwrite(source->pixels, size_of(source), 1, file) != 1 || fclose(file) != 0) {
    perror(name);
    exit(EXIT_FAILURE);
  }
}

/* Each map goes to FILE.NAME, and the record gets "map NAME": "WIDTH HEIGHT". */
static void save_inputs(const Run *run, TallyRecord *record) {
  g_autoptr(TallyOptions) options = bench_options_new(run);
  tally_job_free(bench_job_new(run, options));
  save(run->source, flags.picture_file);
  g_autoptr(GList) names = g_hash_table_get_keys(run->maps);
  for (const GList *name = names; name; name = name->next) {
    const TallySource *map = g_hash_table_lookup(run->maps, name->data);
    g_autofree char *file = g_strjoin(".", flags.picture_file, name->data, NULL),
                    *field = g_strjoin(" ", "map", name->data, NULL),
                    *size = g_strdup_printf("%d %d", map->info.width, map->info.height);
    save(map, file);
    add_text(record, g_intern_string(field), size);
  }
}

/* Workloads that follow each other mostly have the same picture. */
static TallySource *input_of(const Run *run, TestContent content) {
  static TallySource *last;
  static char *last_key;
  const Workload *workload = run->workload;
  g_autofree char *key = g_strdup_printf("%d %d %s %d %d", workload->width, workload->height,
                                         workload->samples, workload->angles > 0, content);
  if (g_strcmp0(key, last_key) != 0) {
    g_clear_pointer(&last, tally_source_free);
    last = picture(run, workload->width, workload->height, content);
    g_free(last_key);
    last_key = g_steal_pointer(&key);
  }
  return last;
}

static TallyRecord *describe(const Workload *workload) {
  TallyRecord *record = tally_record_new();
  add_text(record, "workload", workload->name);
  add_text(record, "samples", workload->samples);
  add_number(record, "width", workload->width);
  add_number(record, "height", workload->height);
  return record;
}

static void measure(TallyEngine *engine, const Workload *workload, TestContent content) {
  g_autoptr(GHashTable) maps = bench_maps_new();
  Run run = {.engine = engine,
             .workload = workload,
             .options = "device=cpu",
             .most_runs = CLAMP(flags.runs, 1, BENCH_MOST_RUNS),
             .most_seconds = flags.seconds,
             .maps = maps};
  run.source = input_of(&run, content);
  g_autoptr(TallyRecord) record = describe(workload);
  add_text(record, "input",
           photograph && content == TEST_PHOTO ? "photograph" : test_content_names[content]);
  add_number(record, "megapixels", megapixels(run.source));
  if (workload->angles)
    add_votes(record, run.source, workload->angles);
  if (flags.picture_file)
    save_inputs(&run, record);
  else if (times("once"))
    run_for_profiler(run, record);
  else
    check_and_measure(run, content, record);
  print_record(record);
}

/* From a workload's name, which further options may follow. */
static Workload choose(const GArray *workloads, const char *words, const char *samples) {
  g_auto(GStrv) parts = g_strsplit(words, " ", 2);
  for (guint i = 0; i < workloads->len; i++) {
    Workload workload = g_array_index(workloads, Workload, i);
    if (g_strcmp0(workload.name, parts[0]) != 0)
      continue;
    g_autofree char *options = g_strjoin(" ", workload.options, parts[1], NULL);
    workload.name = words;
    workload.options = g_intern_string(options);
    if (!g_str_equal(samples, "own"))
      workload.samples = samples;
    if (flags.side) {
      workload.width = workload.height = flags.side;
    } else if (!workload.width) {
      workload.width = photograph ? photograph->info.width : CAMERA_WIDTH;
      workload.height = photograph ? photograph->info.height : CAMERA_HEIGHT;
    }
    return workload;
  }
  g_printerr("There is no workload “%s”; --list names them\n", words);
  exit(EXIT_FAILURE);
}

static void list(const GArray *workloads) {
  for (guint i = 0; i < workloads->len; i++) {
    const Workload *workload = &g_array_index(workloads, Workload, i);
    g_autoptr(TallyRecord) record = describe(workload);
    add_text(record, "filter", workload->filter);
    add_text(record, "options", workload->options);
    print_record(record);
  }
}

static const GOptionEntry entries[] = {
    {"list", 0, 0, G_OPTION_ARG_NONE, &flags.list, "Describe the workloads", NULL},
    {"time", 0, 0, G_OPTION_ARG_STRING, &flags.parts,
     "Any of kernels,call,baseline,cpu (kernels,call); or once, unchecked, for a profiler", "LIST"},
    {"cpu", 0, 0, G_OPTION_ARG_NONE, &flags.cpu, "The same as --time=cpu", NULL},
    {"kernels-only", 0, 0, G_OPTION_ARG_NONE, &flags.kernels_only, "The same as --time=kernels",
     NULL},
    {"threads", 0, 0, G_OPTION_ARG_INT, &flags.threads, "CPU threads, or 0 for all (1)", "N"},
    {"runs", 0, 0, G_OPTION_ARG_INT, &flags.runs, "Runs to take the median of (9)", "N"},
    {"seconds", 0, 0, G_OPTION_ARG_DOUBLE, &flags.seconds,
     "Make do with fewer runs once they have taken this long (2)", "S"},
    {"photo", 0, 0, G_OPTION_ARG_FILENAME, &flags.photograph,
     "A photograph to use in place of the synthetic one", "FILE.ppm"},
    {"side", 0, 0, G_OPTION_ARG_INT, &flags.side, "Use a square picture of this size", "N"},
    {"samples", 0, 0, G_OPTION_ARG_STRING, &flags.samples,
     "Any of grey8,rgb8,rgba8,rgb-float,rgba-float,srgb-float (the workload's own)", "LIST"},
    {"inputs", 0, 0, G_OPTION_ARG_STRING, &flags.contents, "Any of photo,constant,noise (photo)",
     "LIST"},
    {"cold", 0, 0, G_OPTION_ARG_STRING, &flags.cold_device,
     "Time one call with its start-up, on auto, cpu or cuda", "DEVICE"},
    {"save-input", 0, 0, G_OPTION_ARG_FILENAME, &flags.picture_file,
     "Write the input and its maps as bare samples for a peer, and time nothing", "FILE"},
    G_OPTION_ENTRY_NULL,
};

int main(int argc, char **argv) {
  g_autoptr(GOptionContext) context = g_option_context_new("'WORKLOAD [NAME=VALUE...]'...");
  g_autoptr(GError) error = NULL;
  g_option_context_add_main_entries(context, entries, NULL);
  if (!g_option_context_parse(context, &argc, &argv, &error) || (argc == 1 && !flags.list)) {
    g_printerr("%s\n", error ? error->message : "Name a workload; --list names them");
    return 2;
  }
  flags.parts = flags.cpu ? "cpu" : flags.kernels_only ? "kernels" : flags.parts;
  photograph = flags.photograph ? bench_read_photograph(flags.photograph) : NULL;
  g_autoptr(GArray) workloads = bench_list_workloads();
  g_autoptr(TallyEngine) engine = tally_engine_new(tally_cuda_new());
  g_auto(GStrv) kinds = g_strsplit(flags.samples, ",", 0);
  if (flags.list)
    list(workloads);
  for (char **samples = kinds; *samples; samples++)
    for (int content = 0; content < TEST_CONTENTS; content++)
      for (int i = 1; i < argc && strstr(flags.contents, test_content_names[content]); i++) {
        const Workload workload = choose(workloads, argv[i], *samples);
        measure(engine, &workload, (TestContent)content);
      }
  return 0;
}
