#include "common/depth/refine.h"

#include "common/base/arena.h"
#include "common/depth/loops.h"
#include "common/engine/cpu.h"

enum { PLANES = 8 }; /* the blocks' is the smallest */

static TallyRect blocks_over(const TallyCoarseMap *coarse, TallyRect cells) {
  if (coarse->width == 0)
    return (TallyRect){0};
  const int left = (int)tally_block_place(cells.x, coarse->across, coarse->width),
            top = (int)tally_block_place(cells.y, coarse->down, coarse->height),
            right =
                (int)tally_block_place(cells.x + cells.width - 1, coarse->across, coarse->width),
            bottom =
                (int)tally_block_place(cells.y + cells.height - 1, coarse->down, coarse->height);
  return tally_rect_intersect((TallyRect){left, top, right + 2 - left, bottom + 2 - top},
                              (TallyRect){0, 0, coarse->width, coarse->height});
}

static TallyRefiningWork lay_out(const TallyRefining *plan, const TallyTile *tile,
                                 TallyArena *arena) {
  TallyRefiningWork work = {.coarse = plan->coarse,
                            .of_subject = plan->of_subject,
                            .cells = tile->cells,
                            .pixels = tile->pixels,
                            .blocks = blocks_over(&plan->coarse, tile->pixels),
                            .given = tile->inputs[0],
                            .result = tile->result};
  float **planes[] = {&work.luma,  &work.blue,   &work.red, &work.side,
                      &work.trust, &work.values, &work.next};
  for (size_t i = 0; i < G_N_ELEMENTS(planes); i++)
    *planes[i] = tally_arena_take(arena, tally_rect_area(tile->pixels), sizeof(float));
  work.block_values = tally_arena_take(arena, tally_rect_area(work.blocks), sizeof(float));
  return work;
}

size_t tally_refining_scratch(const TallyRefining *plan, const TallyTile *tile) {
  TallyArena arena = {NULL, 0};
  lay_out(plan, tile, &arena);
  return arena.used;
}

static gboolean restores(const TallyRefining *plan, const TallyRound *round) {
  return plan->coarse.width > 0 && round->restoring > 0;
}

void tally_run_passes(const TallyRefining *plan, const TallyTile *tile, void *scratch,
                      TallyPassRunner run, void *backend) {
  TallyRefiningWork work = lay_out(plan, tile, &(TallyArena){scratch, 0});
  run(backend, &work, TALLY_PASS_LOAD);
  if (plan->coarse.width > 0) {
    run(backend, &work, TALLY_PASS_READ_BLOCKS);
    run(backend, &work, TALLY_PASS_SMOOTH_BLOCKS);
  }
  for (int i = 0; i < plan->count; i++) {
    work.round = plan->rounds[i];
    run(backend, &work, TALLY_PASS_TRUST);
    run(backend, &work, TALLY_PASS_GATHER);
    float *gathered = work.next;
    work.next = work.values;
    work.values = gathered;
    if (restores(plan, &work.round)) {
      run(backend, &work, TALLY_PASS_MEASURE_LOSS);
      run(backend, &work, TALLY_PASS_RESTORE);
    }
  }
  run(backend, &work, TALLY_PASS_STORE);
}

static void run_plainly(void *backend G_GNUC_UNUSED, const TallyRefiningWork *work,
                        TallyPass pass) {
  const TallyRect area = tally_pass_area(work, pass);
  for (int y = area.y; y < area.y + area.height; y++)
    for (int x = area.x; x < area.x + area.width; x++)
      tally_refine_at(work, pass, x, y);
}

static void reference(const void *plan, const TallyTile *tile) {
  g_autofree void *scratch = g_malloc(tally_refining_scratch(plan, tile));
  tally_run_passes(plan, tile, scratch, run_plainly, NULL);
}

static void run_in_team(void *team, const TallyRefiningWork *work, TallyPass pass) {
  tally_parallel_for(team, tally_pass_area(work, pass).height,
                     TALLY_LOOPS(tally_depth_baseline, tally_depth_avx2)->refine,
                     &(TallyRefiningPass){work, pass});
}

static void tuned(const void *plan, const TallyTile *tile, TallyTeam *team) {
  void *scratch = tally_team_scratch(team, tally_refining_scratch(plan, tile));
  if (scratch)
    tally_run_passes(plan, tile, scratch, run_in_team, team);
}

/* In cells. */
static int halo_of(const TallyRefining *plan) {
  /* To the far side of the next block. */
  const int block_reach = (int)(1.5F * fmaxf(plan->coarse.across, plan->coarse.down)) + 2;
  int halo = plan->coarse.width > 0 ? block_reach : 0;
  for (const TallyRound *round = plan->rounds; round < plan->rounds + plan->count; round++)
    halo += (TALLY_TAP_REACH + 1) * round->spacing + (restores(plan, round) ? block_reach : 0);
  return halo;
}

int tally_refined_reach(const TallyRefining *plan, int cell_size) {
  /* A pixel's own cell, and those beside it when they are enlarged. */
  return (halo_of(plan) + 3) * cell_size;
}

gboolean tally_refine_cells(TallyCellGrid **grid, TallyJob *job, const TallyRefining *plan,
                            GError **error) {
  const TallySize scratch = {.per_pixel = PLANES * sizeof(float)};
  const TallyStage stage = {.name = "depth-refine",
                            .plan = plan,
                            .inputs = {(*grid)->source},
                            .area = (*grid)->bounds,
                            .step = 1,
                            .halo = halo_of(plan),
                            .device_scratch = scratch,
                            .cpu_scratch = scratch,
                            .cpu_nanoseconds_per_cell = 10 + 15 * plan->count,
                            .reference = reference,
                            .tuned = tuned};
  return tally_cell_grid_compute(grid, job, stage, error);
}
