#include "cuda/splat/launch.h"

#include "common/splat/plan.h"
#include "cuda/embed.h"
#include "cuda/light/launch.h"
#include "cuda/splat/arguments.h"
#include "cuda/stamps/launch.h"

TALLY_EMBED(tally_splat_module, "cuda/splat/kernels.fatbin");

static void launch_plain_3x3(TallyQueue *queue, const TallySplatPlan *plan, const TallyTile *tile) {
  const TallyStamping *stamping = &plan->table.stamping;
  TallySmallGatherArguments args = {
      .frame = tally_splat_frame(tile), .scale = stamping->stamps->scale, .unit = stamping->unit};
  for (int tap = 0; tap < 9; tap++)
    args.weights[tap / 3][tap % 3] =
        plan->weights[(TALLY_GATHER_REACH + tap / 3 - 1) * TALLY_GATHER_SIDE + TALLY_GATHER_REACH +
                      tap % 3 - 1];
  const int warps =
      tally_block_count(tile->cells, TALLY_SMALL_GATHER_WIDTH, TALLY_SMALL_GATHER_ROWS);
  tally_queue_launch(queue, tally_splat_module, "gather_plain_3x3",
                     tally_grid_of((size_t)WARP * warps, TALLY_GATHER_THREADS), &args);
}

/* FALSE if its patch does not fit. */
static gboolean launch_gather(TallyQueue *queue, const TallySplatPlan *plan,
                              const TallyTile *tile) {
  const TallyStamping *stamping = &plan->table.stamping;
  const TallyRect patch =
      tally_rect_grown((TallyRect){0, 0, TALLY_GATHER_WIDTH, TALLY_GATHER_HEIGHT}, stamping->reach);
  const TallyGrid grid = {tally_block_count(tile->cells, TALLY_GATHER_WIDTH, TALLY_GATHER_HEIGHT),
                          1, 1, TALLY_GATHER_THREADS,
                          sizeof(int64_t) * stamping->channels * tally_rect_area(patch)};
  if (grid.shared_bytes > (size_t)tally_queue_gpu(queue)->shared_bytes)
    return FALSE;
  TallyGatherArguments args = {plan->splat, tally_splat_frame(tile), .stamping = *stamping};
  for (int channel = 0; channel < stamping->channels; channel++)
    args.scales[channel] = stamping->stamps[channel % stamping->planes].scale;
  args.weights = tally_queue_table(queue, plan->weights,
                                   sizeof(int32_t) * stamping->channels * TALLY_GATHER_SIDE *
                                       TALLY_GATHER_SIDE);
  tally_upload_coding(queue, &args.plan.coding);
  args.frame.light_shares =
      tally_launch_light_shares(queue, tally_splat_light_count(&args.plan, tile));
  tally_queue_launch(queue, tally_splat_module, "gather", grid, &args);
  return TRUE;
}

static void launch_scatter(TallyQueue *queue, const TallySplatPlan *plan, const TallyTile *tile) {
  TallySplatArguments args = {plan->splat, tally_splat_frame(tile),
                              tally_begin_stamping(queue, &plan->table, tile->cells)};
  tally_upload_coding(queue, &args.plan.coding);
  args.frame.light_shares =
      tally_launch_light_shares(queue, tally_splat_light_count(&args.plan, tile));
  tally_queue_launch(queue, tally_splat_module, "find_splat_emitters",
                     tally_emitting_grid(&args.stamping), &args);
  tally_launch_stamps(queue, &plan->table, &args.stamping);
  tally_queue_launch(queue, tally_splat_module, "expose_splats",
                     tally_exposing_grid(&args.stamping), &args);
}

void tally_launch_splat(TallyQueue *queue, const void *context, const TallyTile *tile) {
  const TallySplatPlan *plan = context;
  if (plan->weights && plan->table.stamping.reach == 1 && tally_splat_is_plain(&plan->splat))
    launch_plain_3x3(queue, plan, tile);
  else if (!plan->weights || !launch_gather(queue, plan, tile))
    launch_scatter(queue, plan, tile);
}
