#include "common/depth/strokes.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/base/memory.h"
#include "common/depth/loops.h"
#include "common/engine/cpu.h"
#include "common/image/memory-image.h"

/* Every cell weighs every seed, so the patches are few. */
enum { MOST_PATCHES_ALONG = 46, SMALLEST_PATCH = 4 };

TallySeedingWork tally_seeding_work(const int *patch_size, const TallyTile *tile) {
  return (TallySeedingWork){*patch_size, tile->cells, tile->pixels, tile->inputs[0], tile->result};
}

static void seed_row(void *context, int row, TallyWorker *worker G_GNUC_UNUSED) {
  const TallySeedingWork *work = context;
  for (int x = work->patches.x; x < work->patches.x + work->patches.width; x++)
    tally_seed_patch(work, x, work->patches.y + row);
}

static void seed_tile(const void *patch_size, const TallyTile *tile, TallyTeam *team) {
  TallySeedingWork work = tally_seeding_work(patch_size, tile);
  tally_parallel_for(team, tile->cells.height, seed_row, &work);
}

static int longer_side(const TallyCellGrid *grid) {
  return MAX(grid->bounds.width, grid->bounds.height);
}

/* `count` includes those of patches with no paint. */
static TallySeed *find_seeds(const TallyCellGrid *grid, TallyJob *job, size_t *count,
                             GError **error) {
  const int size = MAX(SMALLEST_PATCH, tally_divide_up(longer_side(grid), MOST_PATCHES_ALONG)),
            bands = TALLY_SIDES * sizeof(TallySeed) / sizeof(float);
  const TallyRect patches = tally_cells_within(grid->bounds, size);
  *count = tally_rect_area(patches) * TALLY_SIDES;
  g_autofree TallySeed *seeds = tally_allocate(*count, sizeof *seeds, error);
  const TallyLayout layout = tally_interleaved_layout(seeds, patches.width, bands, sizeof(float));
  TallySink sink = tally_layout_sink(&layout, FALSE);
  const TallyStage stage = {
      .name = "depth-seeds",
      .plan = &size,
      .inputs = {grid->source},
      .area = patches,
      .step = size,
      .halo = size - 1,
      .result = {.per_cell = TALLY_SIDES * sizeof(TallySeed)},
      .tuned = seed_tile,
      .output = {.sink = &sink, .sample_size = sizeof(float), .bands = bands}};
  return seeds && tally_job_run_survey(job, &stage, error) ? g_steal_pointer(&seeds) : NULL;
}

/* Moves the seeds that hold paint to the front. */
static TallySpreading plan_spreading(const TallyCellGrid *grid, TallySeed *seeds, size_t count) {
  TallySpreading plan = {seeds, .per_cell = 1 / (float)longer_side(grid), .lowest = 1};
  for (size_t i = 0; i < count; i++)
    if (seeds[i].cells > 0) {
      plan.lowest = fminf(plan.lowest, seeds[i].value);
      plan.highest = fmaxf(plan.highest, seeds[i].value);
      seeds[plan.count++] = seeds[i];
    }
  return plan;
}

static void warn_of_bare_side(TallyJob *job, const TallySpreading *plan) {
  int on_subject = 0;
  for (int i = 0; i < plan->count; i++)
    on_subject += plan->seeds[i].side > 0;
  if (on_subject == 0 || on_subject == plan->count)
    tally_job_warn(job, "%s",
                   _("strokes: they all lie on one side of the subject's outline. Paint on the "
                     "subject and on the background"));
}

TallySpreadingWork tally_spreading_work(const TallySpreading *plan, const TallyTile *tile) {
  return (TallySpreadingWork){*plan, tile->cells, tile->cells, tile->inputs[0], tile->result};
}

static void spread_reference(const void *plan, const TallyTile *tile) {
  const TallySpreadingWork work = tally_spreading_work(plan, tile);
  for (int y = tile->cells.y; y < tile->cells.y + tile->cells.height; y++)
    for (int x = tile->cells.x; x < tile->cells.x + tile->cells.width; x++)
      tally_spread_at(&work, x, y);
}

static void spread_tuned(const void *plan, const TallyTile *tile, TallyTeam *team) {
  TallySpreadingWork work = tally_spreading_work(plan, tile);
  tally_parallel_for(team, tile->cells.height,
                     TALLY_LOOPS(tally_depth_baseline, tally_depth_avx2)->spread, &work);
}

gboolean tally_spread_strokes(TallyCellGrid **grid, TallyJob *job, gboolean has_subject,
                              GError **error) {
  size_t count;
  g_autofree TallySeed *seeds = find_seeds(*grid, job, &count, error);
  if (!seeds)
    return FALSE;
  const TallySpreading plan = plan_spreading(*grid, seeds, count);
  if (plan.count == 0)
    return tally_fail(error, TALLY_ERROR_INPUT,
                      _("strokes: nothing is painted. Paint white on what is near and black on "
                        "what is far, at more than half opacity"));
  if (has_subject)
    warn_of_bare_side(job, &plan);
  const TallyStage stage = {.name = "depth-spread",
                            .plan = &plan,
                            .inputs = {(*grid)->source},
                            .area = (*grid)->bounds,
                            .step = 1,
                            .cpu_nanoseconds_per_cell = 10 + plan.count,
                            .reference = spread_reference,
                            .tuned = spread_tuned};
  return tally_cell_grid_compute(grid, job, stage, error);
}
