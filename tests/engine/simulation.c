#include "tests/engine/simulation.h"

#include "common/image/memory-image.h"
#include "cuda/backend.h"
#include "cuda/driver.h"
#include "cuda/image/launch.h"
#include "tests/support/outcome.h"
#include "tests/support/pictures.h"

enum { WIDTH = 8, CELLS = WIDTH * SIMULATED_TILES }; /* a tile is a row */

static Simulation *current;
static double clock_seconds;
static TallyDriver emulator;

static double read_clock(void) {
  return clock_seconds;
}

static void spend(double seconds_per_tile, int *tiles) {
  const int count = current->whole ? SIMULATED_TILES : 1;
  clock_seconds += seconds_per_tile * count;
  *tiles += count;
}

static void copy_on_cpu(const void *plan G_GNUC_UNUSED, const TallyTile *tile) {
  memcpy(tile->result, tile->inputs[0], tally_rect_area(tile->cells));
  spend(current->on_cpu, &current->cpu_tiles);
}

static void copy_on_gpu(TallyQueue *queue, const void *plan G_GNUC_UNUSED, const TallyTile *tile) {
  tally_launch_copy(queue,
                    &(TallyCopy){tally_interleaved_layout(tile->result, WIDTH, 1, 1),
                                 tally_interleaved_layout((void *)tile->inputs[0], WIDTH, 1, 1),
                                 WIDTH, tile->cells.height, 1});
}

/* Each tile's result is fetched once. */
static CUresult fetch_slowly(void *host, const void *device, size_t size, CUstream stream) {
  spend(current->on_gpu, &current->gpu_tiles);
  return emulator.memcpy_to_host(host, device, size, stream);
}

Simulation *simulation_new(double declared, double on_cpu, double on_gpu) {
  static const TallyLauncher launchers[] = {{"copy", .launch = copy_on_gpu}, {0}};
  TallyDriver *driver = (TallyDriver *)tally_driver_load(NULL);
  emulator = *driver;
  driver->memcpy_to_host = fetch_slowly;
  current = g_new(Simulation, 1);
  *current = (Simulation){tally_engine_new(tally_cuda_new_with(launchers)),
                          declared,
                          on_cpu,
                          on_gpu,
                          .progress_to = 1,
                          .forecasts = g_array_new(FALSE, FALSE, sizeof(SimulatedForecast))};
  tally_engine_set_clock(current->engine, read_clock);
  return current;
}

void simulation_free(Simulation *simulation) {
  tally_engine_free(simulation->engine);
  *(TallyDriver *)tally_driver_load(NULL) = emulator;
  g_array_unref(simulation->forecasts);
  g_free(simulation);
}

static void count_tile(void *context, double fraction G_GNUC_UNUSED) {
  Simulation *simulation = context;
  simulation->delivered++;
  if (simulation->after_tile)
    simulation->after_tile(simulation, simulation->delivered);
}

static void count_notice(void *simulation, const char *message G_GNUC_UNUSED) {
  ((Simulation *)simulation)->notices++;
}

static void pass_on_poll(void *context) {
  Simulation *simulation = context;
  if (simulation->poll)
    simulation->poll(simulation);
}

static void keep_forecast(void *context, double seconds) {
  Simulation *simulation = context;
  g_array_append_vals(simulation->forecasts, &(SimulatedForecast){simulation->delivered, seconds},
                      1);
}

gboolean simulation_try(Simulation *simulation, const char *device, GError **error) {
  const TallyImageInfo info = tally_picture_info(WIDTH, SIMULATED_TILES, 1, TALLY_U8);
  g_autoptr(TallySource) source = test_picture_new(&info, TEST_NOISE, 1);
  g_autoptr(TallyOptions) options = test_options_new("splat", "threads=1 device=%s", device);
  g_autoptr(TallyJob) job = tally_job_new(simulation->engine, options, source);
  uint8_t copy[CELLS] = {0};
  const TallyLayout layout = tally_interleaved_layout(copy, WIDTH, 1, 1);
  TallySink sink = tally_layout_sink(&layout, FALSE);
  const TallyStage stage = {.name = "copy",
                            .inputs = {source},
                            .area = job->region,
                            .step = 1,
                            .whole = simulation->whole,
                            .result = {.per_cell = 1},
                            .cpu_nanoseconds_per_cell = simulation->declared * 1e9 / WIDTH,
                            .reference = copy_on_cpu,
                            .output = {.sink = &sink, .sample_size = 1, .bands = 1}};
  job->overrides = (TallyOverrides){.reference = TRUE, .tile_width = WIDTH, .tile_height = 1};
  job->front = (TallyFrontEnd){.context = simulation,
                               .progress = count_tile,
                               .notice = count_notice,
                               .cancelled = &simulation->cancelled,
                               .poll = pass_on_poll,
                               .forecast = keep_forecast};
  tally_job_set_progress_span(job, 0, simulation->progress_to);
  simulation->cpu_tiles = simulation->gpu_tiles = simulation->delivered = simulation->notices = 0;
  g_array_set_size(simulation->forecasts, 0);
  g_auto(TallyScope) scope;
  tally_job_enter(job, &scope);
  if (!tally_job_run_stage(job, &stage, error))
    return FALSE;
  g_assert_cmpmem(copy, CELLS, source->pixels, CELLS);
  g_assert_cmpint(simulation->cpu_tiles + simulation->gpu_tiles, ==, SIMULATED_TILES);
  return TRUE;
}

void simulation_run(Simulation *simulation, const char *device) {
  g_autoptr(GError) error = NULL;
  simulation_try(simulation, device, &error);
  g_assert_no_error(error);
}

void simulation_settle(Simulation *simulation) {
  while (tally_engine_gpu_is_coming(simulation->engine))
    g_usleep(1000);
}
