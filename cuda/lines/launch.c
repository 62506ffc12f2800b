#include "cuda/lines/launch.h"

#include "common/base/arena.h"
#include "cuda/embed.h"

TALLY_EMBED(tally_lines_module, "cuda/lines/kernels.fatbin");

enum {
  /* Looking at the device's progress costs a round trip, so it is done only this often. */
  LINK_ROUNDS = 8,
  LINE_ROUNDS = 16,
};

#define NANOSECONDS_PER_PEAK 5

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

void tally_launch_canny(TallyQueue *queue, TallyHoughArguments *args) {
  const TallyEdgePlan *plan = &args->hough.edges;
  const size_t pixels = tally_pixel_at(plan, 0, plan->height), words = tally_mask_words(plan);
  const size_t histogram_size = sizeof(uint32_t) * TALLY_STRENGTH_BINS;
  const TallyRect image = {0, 0, plan->width, plan->height};
  /* These are done with before the points are listed, so they borrow that memory. */
  TallyArena planes = {args->points, 0};
  args->blurred = tally_arena_take(&planes, pixels, sizeof(uint16_t));
  args->strengths = tally_arena_take(&planes, pixels, sizeof(uint16_t));
  args->sideways = tally_arena_take(&planes, pixels, 1);
  args->weak = tally_queue_scratch(queue, sizeof(uint32_t) * words);
  args->strong = tally_queue_scratch(queue, sizeof(uint32_t) * words);
  args->histogram = tally_queue_zeros(queue, histogram_size);
  tally_queue_launch(
      queue, tally_lines_module, "measure_strengths",
      (TallyGrid){tally_block_count(image, TALLY_EDGE_WIDTH - 2, TALLY_EDGE_HEIGHT - 2), 1, 1,
                  TALLY_HOUGH_THREADS,
                  sizeof(uint16_t) * (TALLY_EDGE_HEIGHT + 2 * plan->radius) *
                      (tally_luma_pitch(plan->radius) + TALLY_SMOOTH_PITCH)},
      args);
  if (plan->high < 0)
    tally_queue_launch(queue, tally_lines_module, "count_strengths",
                       (TallyGrid){(int)MIN(pixels / 65536 + 1,
                                            (size_t)2 * tally_queue_gpu(queue)->multiprocessors),
                                   1, 1, TALLY_VOTE_THREADS, histogram_size},
                       args);
  tally_queue_launch(queue, tally_lines_module, "choose_thresholds",
                     (TallyGrid){1, 1, 1, WARP, histogram_size}, args);
  tally_queue_launch(queue, tally_lines_module, "thin_edges",
                     grid_for((size_t)WARP * tally_block_count(image, WARP, TALLY_THIN_ROWS)),
                     args);
  const size_t pieces = tally_block_count((TallyRect){0, 0, plan->mask_pitch, plan->height},
                                          TALLY_LINK_WORDS, TALLY_LINK_ROWS);
  args->growths = tally_queue_zeros(queue, sizeof(int) * pieces);
  args->round = 0;
  TallyHoughState state;
  do {
    for (int i = 0; i < LINK_ROUNDS; i++) {
      args->round++;
      tally_queue_launch(queue, tally_lines_module, "link_edges", grid_for(WARP * pieces), args);
    }
    tally_queue_read(queue, &state, args->state, sizeof state);
  } while ((int)state.last_growth == args->round);
}

void tally_launch_listing(TallyQueue *queue, TallyHoughArguments *args) {
  const TallyEdgePlan *plan = &args->hough.edges;
  if (args->strong) {
    args->sites =
        tally_queue_zeros(queue, sizeof(uint32_t) * tally_pixel_at(plan, 0, plan->height));
    tally_queue_launch(queue, tally_lines_module, "place_sites", grid_for(tally_mask_words(plan)),
                       args);
  }
  args->mask = args->result.mask
                   ? args->result.mask
                   : tally_queue_scratch(queue, sizeof(uint32_t) * tally_mask_words(plan));
  args->row_starts = tally_queue_zeros(queue, sizeof(uint32_t) * (plan->height + 1));
  tally_queue_launch(queue, tally_lines_module, "mark_voters",
                     filling_grid(queue, tally_mask_words(plan) * WARP, 0), args);
  tally_queue_launch(
      queue, tally_lines_module, "start_voter_rows",
      (TallyGrid){1, 1, 1, TALLY_VOTE_THREADS, sizeof(uint32_t) * TALLY_VOTE_THREADS / WARP}, args);
  tally_queue_launch(queue, tally_lines_module, "list_voters",
                     filling_grid(queue, (size_t)plan->height * WARP, 0), args);
}

/* A block fills a multiprocessor. Fewer angles to a block can leave fewer of those idle at the end.
 */
static int choose_block_angles(const TallyGpuInfo *gpu, int angles, int most) {
  int best = most;
  double best_time = INFINITY;
  for (int count = most; 4 * count >= 3 * most; count--) {
    const int blocks = tally_divide_up(angles, count);
    const double time = (count + 1.0) * tally_divide_up(blocks, gpu->multiprocessors) /
                        MAX(1, gpu->multiprocessors / blocks);
    if (time < best_time) {
      best = count;
      best_time = time;
    }
  }
  return best;
}

static int blocks_per_launch(TallyQueue *queue, const TallyHoughArguments *args, gboolean plain,
                             int windows) {
  const TallyEdgePlan *edges = &args->hough.edges;
  const int blocks = tally_divide_up(args->hough.angle_count, args->block_angles),
            wave = MAX(1, tally_queue_gpu(queue)->multiprocessors / windows);
  const double nanoseconds_per_point =
      windows * (plain ? 0.0825 * MAX(4, args->block_angles) : 0.6 + 0.3 * args->block_angles);
  /* Counting the points costs a round trip, which is spared if every pixel could vote. */
  if (tally_queue_share(queue,
                        nanoseconds_per_point * (double)tally_pixel_at(edges, 0, edges->height),
                        blocks) == blocks)
    return blocks;
  uint32_t points;
  tally_queue_read(queue, &points, args->row_starts + edges->height, sizeof points);
  const int most = tally_queue_share(queue, nanoseconds_per_point * points, blocks);
  return most > wave && most < blocks ? most / wave * wave : most;
}

void tally_launch_votes(TallyQueue *queue, TallyHoughArguments *args) {
  const TallyHough *hough = &args->hough;
  const TallyGpuInfo *gpu = tally_queue_gpu(queue);
  const size_t pixels = tally_pixel_at(&hough->edges, 0, hough->edges.height);
  const int room = gpu->shared_bytes / (int)sizeof(uint32_t),
            windows = tally_divide_up(args->most_rows, room);
  args->window_rows = tally_divide_up(args->most_rows, windows);
  args->block_angles = choose_block_angles(gpu, hough->angle_count * windows,
                                           MIN(TALLY_VOTE_ANGLES, room / args->window_rows));
  const gboolean plain =
      windows == 1 && hough->vote_window == TALLY_ORIENTATIONS / 2 && hough->rho_step > 0.51;
  const int most_blocks = blocks_per_launch(queue, args, plain, windows);
  for (args->first_angle = 0; args->first_angle < hough->angle_count;
       args->first_angle += most_blocks * args->block_angles) {
    const int blocks = MIN(
        most_blocks, tally_divide_up(hough->angle_count - args->first_angle, args->block_angles));
    const int shares =
        CLAMP(gpu->multiprocessors / (blocks * windows), 1, (int)(pixels / 65536 + 1));
    tally_queue_launch(queue, tally_lines_module, plain ? "vote_plainly" : "vote",
                       (TallyGrid){blocks, shares, windows, TALLY_VOTE_THREADS,
                                   sizeof(uint32_t) * args->block_angles * args->window_rows},
                       args);
  }
}

/* Returns how many there are. */
static int launch_peaks(TallyQueue *queue, TallyHoughArguments *args) {
  args->peaks = tally_queue_scratch(queue, sizeof(TallyPeak) * tally_most_peaks(&args->hough));
  args->spare_peaks =
      tally_queue_scratch(queue, sizeof(TallyPeak) * tally_most_peaks(&args->hough));
  TallyGrid grid = grid_for(args->most_rows);
  grid.blocks_y = args->hough.angle_count;
  tally_queue_launch(queue, tally_lines_module, "find_peaks", grid, args);
  TallyHoughCounts counts;
  tally_queue_read(queue, &counts, args->result.counts, sizeof counts);
  grid = grid_for(counts.peaks);
  grid.shared_bytes = sizeof(TallyPeak) * TALLY_SORT_RUN;
  tally_queue_launch(queue, tally_lines_module, "sort_peak_runs", grid, args);
  for (args->round = TALLY_SORT_RUN; args->round < (int)counts.peaks; args->round *= 2) {
    TallyPeak *sorted = args->peaks;
    args->peaks = args->spare_peaks;
    args->spare_peaks = sorted;
    tally_queue_launch(queue, tally_lines_module, "merge_peak_runs", grid_for(counts.peaks), args);
  }
  return (int)counts.peaks;
}

static void launch_picking(TallyQueue *queue, TallyHoughArguments *args, int peaks) {
  const size_t mask_size = sizeof(uint32_t) * tally_mask_words(&args->hough.edges);
  const int most = MIN(peaks, args->hough.max_lines);
  args->unclaimed = tally_queue_scratch(queue, mask_size);
  tally_queue_copy(queue, args->unclaimed, args->mask, mask_size);
  args->most_searched = tally_queue_series(queue, NANOSECONDS_PER_PEAK, peaks);
  TallyHoughCounts counts = {.peaks = peaks};
  for (int round = 0; (int)counts.lines < most && counts.next_peak < counts.peaks;) {
    for (int left = MIN(LINE_ROUNDS, most - (int)counts.lines); left > 0; left--, round++) {
      if (round > 0)
        tally_queue_launch(queue, tally_lines_module, "take_votes_back",
                           grid_for((size_t)args->hough.angle_count * TALLY_HOUGH_THREADS), args);
      tally_queue_launch(queue, tally_lines_module, "take_line",
                         (TallyGrid){1, 1, 1, TALLY_LINE_THREADS,
                                     sizeof(int64_t) * TALLY_FIT_SUMS * TALLY_LINE_THREADS / WARP},
                         args);
    }
    /* If no search can stop short, each round took a line or there is none left. */
    if (round == most && (int)args->most_searched == peaks)
      break;
    tally_queue_read(queue, &counts, args->result.counts, sizeof counts);
  }
}

TallyHoughArguments tally_begin_hough(TallyQueue *queue, const TallyHoughPlan *plan,
                                      const TallyTile *tile) {
  const TallyHough *hough = &plan->hough;
  size_t result_size;
  TallyHoughArguments args = {*hough, tile->inputs[0], tile->inputs[1],
                              .state = tally_queue_zeros(queue, sizeof(TallyHoughState)),
                              .result = tally_hough_result(plan, tile->result, &result_size)};
  args.hough.angles =
      tally_queue_table(queue, hough->angles, sizeof(TallyAngle) * hough->angle_count);
  for (int i = 0; i < hough->angle_count; i++)
    args.most_rows = MAX(args.most_rows, hough->angles[i].rows);
  args.accumulator =
      tally_queue_zeros(queue, sizeof(uint32_t) * tally_cell_at(hough, hough->angle_count, 0));
  /* With room for the padding of Canny's planes in a tiny image. */
  args.points = tally_queue_scratch(
      queue, sizeof(TallyPoint) * MAX(64, tally_pixel_at(&hough->edges, 0, hough->edges.height)));
  tally_queue_zero(queue, tile->result, result_size);
  return args;
}

void tally_finish_hough(TallyQueue *queue, TallyHoughArguments *args) {
  const TallyHough *hough = &args->hough;
  if (args->result.accumulator)
    tally_queue_copy(queue, args->result.accumulator, args->accumulator,
                     sizeof(uint32_t) * tally_cell_at(hough, hough->angle_count, 0));
  if (hough->max_lines > 0)
    launch_picking(queue, args, launch_peaks(queue, args));
}

static void launch(TallyQueue *queue, const void *plan, const TallyTile *tile) {
  TallyHoughArguments args = tally_begin_hough(queue, plan, tile);
  if (args.hough.edges.kind == TALLY_EDGES_CANNY)
    tally_launch_canny(queue, &args);
  tally_launch_listing(queue, &args);
  tally_launch_votes(queue, &args);
  tally_finish_hough(queue, &args);
}

const TallyLauncher tally_lines_launchers[] = {{"hough", .launch = launch}, {0}};
