#include "tests/patterns/repeat.h"

#include "cuda/backend.h"
#include "cuda/embed.h"
#include "tests/support/gpu-test.h"

TALLY_EMBED(pattern_module, "tests/patterns/kernels.fatbin");

static void launch(TallyQueue *queue, const void *plan, const TallyTile *tile) {
  const Pattern *pattern = plan;
  const PatternArguments args = {tile->inputs[0], tile->pixels.width, tile->pixels.height,
                                 pattern->size, tile->result};
  tally_queue_zero(queue, tile->result, pattern->result_size);
  g_auto(GStrv) kernels = g_strsplit(pattern->kernels, " ", -1);
  for (char **kernel = kernels; *kernel; kernel++)
    tally_queue_launch(queue, pattern_module, *kernel,
                       (TallyGrid){pattern->blocks, 1, 1, PATTERN_THREADS, pattern->shared_bytes},
                       &args);
}

void pattern_check(const Pattern *pattern, const TallyImageInfo *info, const void *pixels) {
  static const TallyLauncher launchers[] = {{"pattern", .launch = launch}, {0}};
  static TallyAccelerator *gpu;
  if (!gpu)
    gpu = tally_cuda_new_with(launchers);
  const char *wanted = g_getenv("TALLY_TEST_REPEATS");
  const gint64 repeats = wanted ? g_ascii_strtoll(wanted, NULL, 10) : test_is_emulated() ? 1 : 2000;
  TallySource source = {.info = *info};
  const TallyStage stage = {.name = "pattern",
                            .plan = pattern,
                            .inputs = {&source},
                            .result = {pattern->result_size, 0, 0}};
  TallyTile tile = {.cells = tally_image_bounds(info), .pixels = tally_image_bounds(info)};

  g_autoptr(GError) error = NULL;
  TallyExecutor *executor = gpu->open(gpu, &(TallyGpuTarget){0}, &stage, &error);
  g_assert_no_error(error);
  executor->prepare(executor, 0, &tile, &error);
  g_assert_no_error(error);
  memcpy((void *)tile.inputs[0], pixels, tally_tile_input_size(&stage, &tile, 0));
  for (gint64 run = 0; run < repeats; run++) {
    if (executor->submit(executor, 0, &tile, &error))
      executor->wait(executor, 0, &error);
    g_assert_no_error(error);
    g_assert_cmpmem(tile.result, pattern->result_size, pattern->expected, pattern->result_size);
  }
  executor->close(executor);
}
