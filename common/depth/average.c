#include "common/depth/average.h"

#include "common/depth/loops.h"
#include "common/engine/cpu.h"

TallyGuide tally_guide_of(const TallyImageInfo *image) {
  return (TallyGuide){image->type,  image->bands, image->red,
                      image->green, image->blue,  image->linear};
}

TallyAveragingWork tally_averaging_work(const TallyAveraging *plan, const TallyTile *tile) {
  return (TallyAveragingWork){.plan = *plan,
                              .cells = tile->cells,
                              .pixels = tile->pixels,
                              .image = tile->inputs[TALLY_DEPTH_IMAGE],
                              .values = tile->inputs[TALLY_DEPTH_VALUES],
                              .strokes = tile->inputs[TALLY_DEPTH_STROKES],
                              .subject = tile->inputs[TALLY_DEPTH_SUBJECT],
                              .result = tile->result};
}

static void reference(const void *plan, const TallyTile *tile) {
  const TallyAveragingWork work = tally_averaging_work(plan, tile);
  for (int y = tile->cells.y; y < tile->cells.y + tile->cells.height; y++)
    for (int x = tile->cells.x; x < tile->cells.x + tile->cells.width; x++)
      tally_average_cell(&work, x, y);
}

static void tuned(const void *plan, const TallyTile *tile, TallyTeam *team) {
  TallyAveragingWork work = tally_averaging_work(plan, tile);
  tally_parallel_for(team, tile->cells.height,
                     TALLY_LOOPS(tally_depth_baseline, tally_depth_avx2)->average, &work);
}

gboolean tally_average_cells(TallyCellGrid **grid, TallyJob *job, const TallyAveraging *plan,
                             TallySource *values, TallySource *strokes, TallySource *subject,
                             GError **error) {
  const int size = plan->cell_size;
  const TallyStage stage = {.name = "depth-average",
                            .plan = plan,
                            .inputs = {[TALLY_DEPTH_IMAGE] = job->source,
                                       [TALLY_DEPTH_VALUES] = values,
                                       [TALLY_DEPTH_STROKES] = strokes,
                                       [TALLY_DEPTH_SUBJECT] = subject},
                            .area =
                                tally_cells_within(tally_image_bounds(&job->source->info), size),
                            .step = size,
                            .halo = size - 1,
                            .cpu_nanoseconds_per_cell = 8 + 2.0 * size * size,
                            .reference = reference,
                            .tuned = tuned};
  return tally_cell_grid_compute(grid, job, stage, error);
}
