#include "common/lines/plan.h"
#include "cuda/embed.h"
#include "cuda/launchers.h"
#include "cuda/lines/arguments.h"

TALLY_EMBED(tally_lines_image, "cuda/lines/kernels.fatbin");

enum {

  /* Looking at the device's progress costs a round trip, so it is done only this often. */
  LINK_ROUNDS = 4,
  LINE_ROUNDS = 16,
  VOTE_SHARED_BYTES = 48 * 1024,
};

/* Pixels times angles in one launch: a few milliseconds' work, even if every pixel votes. */
#define VOTES_PER_LAUNCH 8e9

static TallyGrid grid_for(size_t threads) {
  return (TallyGrid){.blocks_x =
                         (int)(tally_round_up(threads, TALLY_HOUGH_THREADS) / TALLY_HOUGH_THREADS),
                     .threads = TALLY_HOUGH_THREADS};
}

/* For kernels that loop over their work. */
static TallyGrid filling_grid(const TallyQueue *queue, size_t threads, size_t shared_bytes) {
  TallyGrid grid = grid_for(MIN(threads, (size_t)tally_queue_gpu(queue)->multiprocessors * 2048));
  grid.shared_bytes = shared_bytes;
  return grid;
}

static void launch_canny(TallyQueue *queue, TallyHoughArguments *args) {
  const TallyEdgePlan *plan = &args->hough.edges;
  const size_t pixels = tally_pixel_at(plan, 0, plan->height), words = tally_mask_words(plan);
  const size_t histogram_size = sizeof(uint32_t) * TALLY_STRENGTH_BINS;
  const TallyGrid every_pixel = filling_grid(queue, words * WARP, 0);
  args->blurred = tally_queue_scratch(queue, sizeof(uint16_t) * pixels);
  args->strengths = tally_queue_scratch(queue, sizeof(uint16_t) * pixels);
  args->weak = tally_queue_scratch(queue, sizeof(uint32_t) * words);
  args->strong = tally_queue_scratch(queue, sizeof(uint32_t) * words);
  args->histogram = tally_queue_zeros(queue, histogram_size);
  args->sites = tally_queue_zeros(queue, sizeof(uint32_t) * pixels);
  tally_queue_launch(queue, "take_luma", every_pixel, args);
  tally_queue_launch(queue, "blur_across", every_pixel, args);
  tally_queue_launch(queue, "blur_down", every_pixel, args);
  tally_queue_launch(queue, "measure_strengths", filling_grid(queue, words * WARP, histogram_size),
                     args);
  tally_queue_launch(queue, "choose_thresholds", filling_grid(queue, 1, histogram_size), args);
  tally_queue_launch(queue, "thin_edges", every_pixel, args);
  TallyHoughState state;
  do {
    for (int i = 0; i < LINK_ROUNDS; i++) {
      args->round++;
      tally_queue_launch(
          queue, "link_edges",
          grid_for((size_t)plan->mask_pitch * tally_divide_up(plan->height, TALLY_LINK_ROWS)),
          args);
    }
    tally_queue_read(queue, &state, args->state, sizeof state);
  } while ((int)state.last_growth == args->round);
  tally_queue_launch(queue, "place_sites", grid_for(words), args);
}

static void launch_listing(TallyQueue *queue, TallyHoughArguments *args) {
  const TallyEdgePlan *plan = &args->hough.edges;
  args->mask = args->result.mask
                   ? args->result.mask
                   : tally_queue_scratch(queue, sizeof(uint32_t) * tally_mask_words(plan));
  args->row_starts = tally_queue_zeros(queue, sizeof(uint32_t) * (plan->height + 1));
  args->points =
      tally_queue_scratch(queue, sizeof(TallyPoint) * tally_pixel_at(plan, 0, plan->height));
  tally_queue_launch(queue, "mark_voters", filling_grid(queue, tally_mask_words(plan) * WARP, 0),
                     args);
  tally_queue_launch(
      queue, "start_voter_rows",
      (TallyGrid){1, 1, 1, TALLY_VOTE_THREADS, sizeof(uint32_t) * TALLY_VOTE_THREADS / WARP}, args);
  tally_queue_launch(queue, "list_voters", filling_grid(queue, (size_t)plan->height * WARP, 0),
                     args);
}

static void launch_votes(TallyQueue *queue, TallyHoughArguments *args, int most_rows) {
  const TallyHough *hough = &args->hough;
  const TallyGpuInfo *gpu = tally_queue_gpu(queue);
  const size_t pixels = tally_pixel_at(&hough->edges, 0, hough->edges.height),
               row_size = sizeof(uint32_t) * TALLY_VOTE_ANGLES;
  const int room = MAX(MIN(gpu->shared_bytes, VOTE_SHARED_BYTES), gpu->shared_bytes / 2);
  const int windows = tally_divide_up(most_rows, room / (int)row_size);
  const int most_blocks = (int)CLAMP(
      VOTES_PER_LAUNCH / (double)pixels / windows / TALLY_VOTE_ANGLES, 1, hough->angle_count);
  args->window_rows = tally_divide_up(most_rows, windows);
  args->accumulator =
      tally_queue_zeros(queue, sizeof(uint32_t) * tally_cell_at(hough, hough->angle_count, 0));
  for (args->first_angle = 0; args->first_angle < hough->angle_count;
       args->first_angle += most_blocks * TALLY_VOTE_ANGLES) {
    const int blocks = MIN(
        most_blocks, tally_divide_up(hough->angle_count - args->first_angle, TALLY_VOTE_ANGLES));
    const int shares = (int)MIN((size_t)tally_divide_up(8 * gpu->multiprocessors, blocks * windows),
                                pixels / 65536 + 1);
    tally_queue_launch(
        queue, "vote",
        (TallyGrid){blocks, shares, windows, TALLY_VOTE_THREADS, row_size * args->window_rows},
        args);
  }
}

/* Returns how many there are. */
static int launch_peaks(TallyQueue *queue, TallyHoughArguments *args, int most_rows) {
  args->peaks = tally_queue_scratch(queue, sizeof(TallyPeak) * tally_most_peaks(&args->hough));
  args->spare_peaks =
      tally_queue_scratch(queue, sizeof(TallyPeak) * tally_most_peaks(&args->hough));
  TallyGrid grid = grid_for(most_rows);
  grid.blocks_y = args->hough.angle_count;
  tally_queue_launch(queue, "find_peaks", grid, args);
  TallyHoughCounts counts;
  tally_queue_read(queue, &counts, args->result.counts, sizeof counts);
  grid = grid_for(counts.peaks);
  grid.shared_bytes = sizeof(TallyPeak) * TALLY_SORT_RUN;
  tally_queue_launch(queue, "sort_peak_runs", grid, args);
  for (args->round = TALLY_SORT_RUN; args->round < (int)counts.peaks; args->round *= 2) {
    TallyPeak *sorted = args->peaks;
    args->peaks = args->spare_peaks;
    args->spare_peaks = sorted;
    tally_queue_launch(queue, "merge_peak_runs", grid_for(counts.peaks), args);
  }
  return (int)counts.peaks;
}

static void launch_picking(TallyQueue *queue, TallyHoughArguments *args, int peaks) {
  const size_t mask_size = sizeof(uint32_t) * tally_mask_words(&args->hough.edges);
  const int most = MIN(peaks, args->hough.max_lines);
  args->unclaimed = tally_queue_scratch(queue, mask_size);
  tally_queue_copy(queue, args->unclaimed, args->mask, mask_size);
  for (int lines = 1; lines <= most; lines++) {
    tally_queue_launch(queue, "take_line",
                       (TallyGrid){1, 1, 1, TALLY_VOTE_THREADS,
                                   sizeof(int64_t) * TALLY_FIT_SUMS * TALLY_VOTE_THREADS / WARP},
                       args);
    if (lines < most)
      tally_queue_launch(queue, "take_votes_back",
                         grid_for((size_t)args->hough.angle_count * TALLY_HOUGH_THREADS), args);
    TallyHoughCounts counts = {.lines = lines};
    if (lines % LINE_ROUNDS == 0)
      tally_queue_read(queue, &counts, args->result.counts, sizeof counts);
    if ((int)counts.lines < lines)
      break;
  }
}

static void launch(TallyQueue *queue, const void *context, const TallyTile *tile) {
  const TallyHoughPlan *plan = context;
  const TallyHough *hough = &plan->hough;
  size_t result_size;
  TallyHoughArguments args = {*hough, tile->inputs[0], tile->inputs[1],
                              .state = tally_queue_zeros(queue, sizeof(TallyHoughState)),
                              .result = tally_hough_result(plan, tile->result, &result_size)};
  args.hough.angles =
      tally_queue_table(queue, hough->angles, sizeof(TallyAngle) * hough->angle_count);
  int most_rows = 1;
  for (int i = 0; i < hough->angle_count; i++)
    most_rows = MAX(most_rows, hough->angles[i].rows);

  tally_queue_zero(queue, tile->result, result_size);
  if (hough->edges.kind == TALLY_EDGES_CANNY)
    launch_canny(queue, &args);
  launch_listing(queue, &args);
  launch_votes(queue, &args, most_rows);
  if (plan->keep_accumulator)
    tally_queue_copy(queue, args.result.accumulator, args.accumulator,
                     sizeof(uint32_t) * tally_cell_at(hough, hough->angle_count, 0));
  if (hough->max_lines > 0)
    launch_picking(queue, &args, launch_peaks(queue, &args, most_rows));
}

const TallyLauncher tally_hough_launcher = {"hough", tally_lines_image, launch};
