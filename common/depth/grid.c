#include "common/depth/grid.h"

#include "common/base/memory.h"
#include "common/image/memory-image.h"

/* A cell passes through the engine as a pixel of two words. */
enum { CELL_BANDS = sizeof(TallyDepthCell) / sizeof(uint32_t) };

static TallyCellGrid *grid_new(const TallyJob *job, TallyRect bounds, GError **error) {
  const size_t size = tally_rect_area(bounds) * sizeof(TallyDepthCell);
  g_autoptr(TallyCellGrid) grid = g_atomic_rc_box_new0(TallyCellGrid);
  grid->bounds = bounds;
  if (job->source->gpu_reader) {
    grid->gpu = tally_engine_accelerator(job->engine);
    grid->ordinal = job->arrays.ordinal;
    grid->cells = grid->gpu->allocate(grid->gpu, grid->ordinal, size, error);
  } else if (tally_check_memory(2 * (double)size, tally_job_memory(job), error)) {
    grid->cells = tally_allocate(size, 1, error); /* beside the one that it is made from */
  }
  return grid->cells ? g_steal_pointer(&grid) : NULL;
}

gboolean tally_cell_grid_compute(TallyCellGrid **grid, TallyJob *job, TallyStage stage,
                                 GError **error) {
  g_autoptr(TallyCellGrid) made = grid_new(job, stage.area, error);
  if (!made)
    return FALSE;
  const TallyImageInfo info =
      tally_raster_info(stage.area.width, stage.area.height, CELL_BANDS, TALLY_U32);
  const TallyLayout layout =
      tally_interleaved_layout(made->cells, info.width, CELL_BANDS, sizeof(uint32_t));
  TallySink sink = tally_layout_sink(&layout, made->gpu != NULL);
  made->source = tally_layout_source_new(&info, &layout, made->gpu != NULL);
  stage.result = (TallySize){.per_cell = sizeof(TallyDepthCell)};
  stage.output =
      (TallyStageOutput){.sink = &sink, .sample_size = sizeof(uint32_t), .bands = CELL_BANDS};
  if (!tally_job_run_survey(job, &stage, error))
    return FALSE;
  tally_cell_grid_free(*grid);
  *grid = g_steal_pointer(&made);
  return TRUE;
}

static void clear_grid(void *last_reference) {
  TallyCellGrid *grid = last_reference;
  tally_source_free(grid->source);
  if (!grid->gpu)
    g_free(grid->cells);
  else if (grid->cells)
    grid->gpu->release(grid->gpu, grid->ordinal, grid->cells);
}

TallyCellGrid *tally_cell_grid_share(TallyCellGrid *grid) {
  return g_atomic_rc_box_acquire(grid);
}

void tally_cell_grid_free(TallyCellGrid *grid) {
  if (grid)
    g_atomic_rc_box_release_full(grid, clear_grid);
}
