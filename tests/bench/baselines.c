#include "tests/bench/baselines.h"

#include "common/splat/scatter.h"
#include "common/texture/pairs.h"
#include "cuda/embed.h"
#include "cuda/texture/launch.h"
#include "tests/bench/arguments.h"

TALLY_EMBED(baseline_image, "tests/bench/kernels.fatbin");

static void launch_pairs(TallyQueue *queue, const void *context, const TallyTile *tile) {
  const TallyPairPlan *plan = context;
  const BaselinePairs args = {
      tile->inputs[0], tally_queue_table(queue, plan->quantizer.by_key, 256 * sizeof(uint16_t)),
      tile->pixels.width, plan->quantizer.levels, tile->result};
  tally_queue_zero(queue, tile->result, tally_pair_counts(plan) * sizeof(uint32_t));
  tally_queue_launch(queue, "baseline_pairs",
                     (TallyGrid){tally_divide_up(args.width, BASELINE_THREADS), tile->pixels.height,
                                 1, BASELINE_THREADS, 0},
                     &args);
}

static void launch_windows(TallyQueue *queue, const void *context, const TallyTile *tile) {
  const TallyWindowPlan *plan = context;
  const int cells = (int)tally_rect_area(tile->cells);
  g_assert(plan->plain_words == 2 && plan->pass_count == 1);
  BaselineWindows args = {.windows = tally_launch_window_grid(queue, plan, tile),
                          .pass = plan->passes[0]};
  const size_t matrix_bytes = sizeof(uint32_t) * args.pass.bins * cells * plan->shape.groups;
  args.terms = tally_queue_table(queue, plan->terms, 2 * sizeof(uint64_t) * (args.pass.bins + 1));
  args.pass.increments =
      tally_queue_table(queue, args.pass.increments, sizeof(uint64_t) * args.pass.counter_limit);
  args.matrices = tally_queue_scratch(queue, matrix_bytes);
  tally_queue_zero(queue, args.matrices, matrix_bytes);
  tally_queue_launch(queue, "baseline_windows",
                     (TallyGrid){tally_divide_up(cells, BASELINE_THREADS), plan->shape.groups, 1,
                                 BASELINE_THREADS, 0},
                     &args);
  tally_launch_features(queue, plan, &args.windows, tile);
}

/* The baseline of a small splat is a plain copy, which nothing can beat. */
static void launch_scatter(TallyQueue *queue, const void *context, const TallyTile *tile) {
  const TallyScatter *plan = context;
  const size_t pixels = tally_rect_area(tile->pixels);
  if (!plan->lens) {
    tally_queue_copy(queue, tile->result, tile->inputs[0], sizeof(float) * plan->channels * pixels);
    return;
  }
  const BaselineLens args = {
      tile->inputs[0],     tile->inputs[1], tile->pixels.width,
      tile->pixels.height, plan->radius,    tally_queue_zeros(queue, 4 * sizeof(float) * pixels),
      tile->result};
  const TallyGrid grid = {tally_divide_up((int)pixels, BASELINE_THREADS), 1, 1, BASELINE_THREADS,
                          0};
  tally_queue_launch(queue, "baseline_discs", grid, &args);
  tally_queue_launch(queue, "baseline_divide", grid, &args);
}

const TallyLauncher *const bench_baselines[] = {
    &(const TallyLauncher){"scatter", baseline_image, launch_scatter},
    &(const TallyLauncher){"pairs", baseline_image, launch_pairs},
    &(const TallyLauncher){"texture", baseline_image, launch_windows},
    NULL,
};
