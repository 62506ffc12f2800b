/* The stages that make maps, and the source that enlarges one, on a GPU. */
#include "cuda/light/launch.h"
#include "common/depth/average.h"
#include "common/depth/enlarge.h"
#include "common/depth/refine.h"
#include "common/depth/strokes.h"
#include "cuda/depth/arguments.h"
#include "cuda/embed.h"

TALLY_EMBED(tally_depth_module, "cuda/depth/kernels.fatbin");

#define NANOSECONDS_PER_SEED 0.3

static void launch_over(TallyQueue *queue, const char *kernel, TallyRect area, const void *work) {
  tally_queue_launch(queue, tally_depth_module, kernel, tally_grid_over(area), work);
}

static void average(TallyQueue *queue, const void *plan, const TallyTile *tile) {
  const TallyAveragingWork work = tally_averaging_work(plan, tile);
  launch_over(queue, "average_cells", work.cells, &work);
}

static void launch_pass(void *queue, const TallyRefiningWork *work, TallyPass pass) {
  launch_over(queue, "refine_cells", tally_pass_area(work, pass),
              &(TallyPassArguments){*work, pass});
}

static void refine(TallyQueue *queue, const void *plan, const TallyTile *tile) {
  tally_run_passes(plan, tile, tally_queue_scratch(queue, tally_refining_scratch(plan, tile)),
                   launch_pass, queue);
}

static void find_seeds(TallyQueue *queue, const void *patch_size, const TallyTile *tile) {
  const TallySeedingWork work = tally_seeding_work(patch_size, tile);
  launch_over(queue, "find_seeds", work.patches, &work);
}

static void spread(TallyQueue *queue, const void *plan, const TallyTile *tile) {
  TallySpreadingWork work = tally_spreading_work(plan, tile);
  const TallyRect cells = work.cells;
  work.plan.seeds = tally_queue_table(queue, work.plan.seeds, sizeof(TallySeed) * work.plan.count);
  const int rows =
      tally_queue_share(queue, NANOSECONDS_PER_SEED * work.plan.count * cells.width, cells.height);
  for (int top = cells.y; top < cells.y + cells.height; top += rows) {
    work.part = tally_rect_intersect((TallyRect){cells.x, top, cells.width, rows}, cells);
    launch_over(queue, "spread_seeds", work.part, &work);
  }
}

static void enlarge(TallyQueue *queue, const void *plan, const TallyTile *tile) {
  TallyEnlargingWork work = tally_enlarging_work(plan, tile);
  if (!work.plan.cells_on_gpu)
    work.plan.cells = tally_queue_table(queue, work.plan.cells,
                                        sizeof(TallyDepthCell) * tally_rect_area(work.plan.held));
  launch_over(queue, "enlarge_cells", work.pixels, &work);
}

static const void *read_enlarged(TallyQueue *queue, const TallySource *source, TallyRect rect) {
  const TallyEnlargedMap *map = (const TallyEnlargedMap *)source;
  TallyTile tile = {.cells = rect, .inputs = {tally_queue_pixels(queue, map->image, rect)}};
  tile.result = tally_queue_scratch(queue, sizeof(float) * tally_rect_area(rect));
  enlarge(queue, &map->plan, &tile);
  return tile.result;
}

const TallyLauncher tally_depth_launchers[] = {{"depth-average", .launch = average},
                                               {"depth-refine", .launch = refine},
                                               {"depth-seeds", .launch = find_seeds},
                                               {"depth-spread", .launch = spread},
                                               {"depth-enlarge", .launch = enlarge},
                                               {"enlarged-map", .read = read_enlarged},
                                               {0}};
