#include "common/select/outline.h"

#include "common/depth/enlarge.h"
#include "common/depth/recipes.h"
#include "common/depth/refine.h"

/* Refining hardens a mask too, but would leave a haze over wide areas that are only fairly sure. */
#define GAIN 2
#define CPU_NANOSECONDS_PER_CELL 40

TallyOutliningWork tally_outlining_work(const TallyOutlining *plan, const TallyTile *tile) {
  return (TallyOutliningWork){*plan, tile->cells, tile->inputs[0], tile->result};
}

static void outline_row(void *context, int row, TallyWorker *worker G_GNUC_UNUSED) {
  const TallyOutliningWork work = *(const TallyOutliningWork *)context;
  for (int x = work.cells.x; x < work.cells.x + work.cells.width; x++)
    tally_outline_at(&work, x, work.cells.y + row);
}

static void reference(const void *plan, const TallyTile *tile) {
  TallyOutliningWork work = tally_outlining_work(plan, tile);
  for (int row = 0; row < tile->cells.height; row++)
    outline_row(&work, row, NULL);
}

static void tuned(const void *plan, const TallyTile *tile, TallyTeam *team) {
  TallyOutliningWork work = tally_outlining_work(plan, tile);
  tally_parallel_for(team, tile->cells.height, outline_row, &work);
}

TallySource *tally_outline_patches(TallyJob *job, const TallyPatchFeatures *features,
                                   const TallyDepthCell *verdicts, GError **error) {
  const TallyPatches *patches = &features->patches;
  const int cell_size = patches->guide_cell_size;
  const TallyOutlining plan = {
      {.cell_size = patches->patch_size, .held = patches->bounds, .cells = verdicts},
      cell_size,
      GAIN};
  const TallyStage stage = {.name = "select-outline",
                            .plan = &plan,
                            .inputs = {features->guide->source},
                            .area = features->guide->bounds,
                            .step = 1,
                            .cpu_nanoseconds_per_cell = CPU_NANOSECONDS_PER_CELL,
                            .reference = reference,
                            .tuned = tuned};
  const TallyRefining rounds =
      tally_rounds_for(TALLY_ROUGH_MASK, (double)patches->reach / cell_size);
  g_autoptr(TallyCellGrid) grid = NULL;
  if (!tally_cell_grid_compute(&grid, job, stage, error) ||
      !tally_refine_cells(&grid, job, &rounds, error))
    return NULL;
  job->findings.reach = tally_refined_reach(&rounds, cell_size);
  tally_job_note_finding(job, verdicts, features->count * sizeof *verdicts);
  return tally_enlarged_map_new(job, g_steal_pointer(&grid), cell_size, 0, 1);
}
