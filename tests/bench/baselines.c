#include "tests/bench/baselines.h"

#include "common/lens/plan.h"
#include "common/splat/plan.h"
#include "common/texture/pairs.h"
#include "common/warp/landing.h"
#include "cuda/embed.h"
#include "cuda/lines/launch.h"
#include "cuda/texture/launch.h"
#include "tests/bench/arguments.h"

TALLY_EMBED(baseline_module, "tests/bench/kernels.fatbin");

static void launch_pairs(TallyQueue *queue, const void *context, const TallyTile *tile) {
  const TallyPairPlan *plan = context;
  const BaselinePairs args = {
      tile->inputs[0], tally_queue_table(queue, plan->quantizer.by_key, 256 * sizeof(uint16_t)),
      tile->pixels.width, plan->quantizer.levels, tile->result};
  tally_queue_zero(queue, tile->result, tally_pair_counts(plan) * sizeof(uint32_t));
  tally_queue_launch(queue, baseline_module, "baseline_pairs",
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
  tally_queue_launch(queue, baseline_module, "baseline_windows",
                     (TallyGrid){tally_divide_up(cells, BASELINE_THREADS), plan->shape.groups, 1,
                                 BASELINE_THREADS, 0},
                     &args);
  tally_launch_features(queue, plan, &args.windows, tile);
}

static void launch_floats(TallyQueue *queue, const char *kernel, float radius,
                          const TallyTile *tile) {
  const size_t pixels = tally_rect_area(tile->pixels);
  const BaselineLens args = {
      tile->inputs[0],     tile->inputs[1], tile->pixels.width,
      tile->pixels.height, radius,          tally_queue_zeros(queue, 4 * sizeof(float) * pixels),
      tile->result};
  const TallyGrid grid = {tally_divide_up((int)pixels, BASELINE_THREADS), 1, 1, BASELINE_THREADS,
                          0};
  tally_queue_launch(queue, baseline_module, kernel, grid, &args);
  tally_queue_launch(queue, baseline_module, "baseline_divide", grid, &args);
}

/* The baseline of a small splat is a plain copy, which nothing can beat. */
static void launch_splat(TallyQueue *queue, const void *context, const TallyTile *tile) {
  const TallySplatPlan *plan = context;
  tally_queue_copy(queue, tile->result, tile->inputs[0],
                   sizeof(float) * plan->table.stamping.channels * tally_rect_area(tile->pixels));
}

static void launch_lens(TallyQueue *queue, const void *plan, const TallyTile *tile) {
  launch_floats(queue, "baseline_discs", ((const TallyLensPlan *)plan)->lens.radius, tile);
}

static void launch_warp(TallyQueue *queue, const void *plan, const TallyTile *tile) {
  launch_floats(queue, "baseline_splats", ((const TallyWarp *)plan)->shift_x, tile);
}

static void launch_hough(TallyQueue *queue, const void *plan, const TallyTile *tile) {
  BaselineVotes args = {
      tally_begin_hough(queue, plan, tile),
      tally_queue_scratch(queue, sizeof(uint32_t) * tally_rect_area(tile->pixels))};
  const TallyHough *hough = &args.shared.hough;
  TallyEdgeArguments edges = tally_hough_edges(&args.shared, tile);
  tally_launch_listing(queue, &edges, &args.shared);
  tally_queue_launch(queue, baseline_module, "baseline_pack",
                     (TallyGrid){256, 1, 1, TALLY_VOTE_THREADS, 0}, &args);
  tally_queue_launch(
      queue, baseline_module, "baseline_votes",
      (TallyGrid){hough->angle_count, 1, 1, TALLY_VOTE_THREADS, sizeof(uint32_t) * hough->rows},
      &args);
  tally_finish_hough(queue, plan, &args.shared);
}

static void launch_hough_repeatedly(TallyQueue *queue, const void *plan, const TallyTile *tile) {
  TallyHoughArguments args = tally_begin_hough(queue, plan, tile);
  TallyEdgeArguments edges = tally_hough_edges(&args, tile);
  const gboolean canny = edges.plan.kind == TALLY_EDGES_CANNY;
  for (int i = 0; canny && i <= BENCH_REPEATS; i++)
    tally_launch_canny(queue, &edges);
  tally_launch_listing(queue, &edges, &args);
  for (int i = 0; !canny && i < BENCH_REPEATS; i++) {
    TallyHoughArguments spare = args;
    spare.accumulator =
        tally_queue_scratch(queue, sizeof(uint32_t) * tally_accumulator_cells(&args.hough));
    tally_launch_votes(queue, &spare);
  }
  tally_launch_votes(queue, &args);
  tally_finish_hough(queue, plan, &args);
}

const TallyLauncher bench_repeaters[] = {{"hough", .launch = launch_hough_repeatedly}, {0}};

const TallyLauncher bench_baselines[] = {
    {"splat", .launch = launch_splat},
    {"lens", .launch = launch_lens},
    {"warp", .launch = launch_warp},
    {"hough", .launch = launch_hough},
    {"pairs", .launch = launch_pairs},
    {"texture", .launch = launch_windows},
    {0},
};
