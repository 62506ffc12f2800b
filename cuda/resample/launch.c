/* The `resample` stage on a GPU. */
#include "cuda/light/launch.h"
#include "common/resample/plan.h"
#include "cuda/embed.h"
#include "cuda/resample/arguments.h"

TALLY_EMBED(tally_resample_module, "cuda/resample/kernels.fatbin");

#define NANOSECONDS_PER_SAMPLE_TAP 0.2

static void launch(TallyQueue *queue, const void *plan, const TallyTile *tile) {
  TallyResampleArguments args = {.tile = tally_resampled_tile(plan, tile)};
  const char *kernel = args.tile.plan.type == TALLY_U8 ? "resample_bytes" : "resample_any";
  const TallyRect cells = tile->cells;
  const double row_taps = tally_resampling_taps(plan) * args.tile.plan.result_bands * cells.width;
  const int rows = tally_queue_share(queue, NANOSECONDS_PER_SAMPLE_TAP * row_taps, cells.height);
  for (int top = cells.y; top < cells.y + cells.height; top += rows) {
    args.part = tally_rect_intersect((TallyRect){cells.x, top, cells.width, rows}, cells);
    tally_queue_launch(queue, tally_resample_module, kernel, tally_grid_over(args.part), &args);
  }
}

const TallyLauncher tally_resample_launchers[] = {{"resample", .launch = launch}, {0}};
