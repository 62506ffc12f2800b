#include "cuda/texture/launch.h"
#include "cuda/texture/stages.h"

enum {
  /* With this much shared memory each, a multiprocessor still holds enough warps to hide latency.
   */
  WARP_HISTOGRAM_BYTES = 20 * 1024,
  SPILL_BYTES = 64 << 20,
  MATCHES_PER_WARP_UPDATE = 400,
  SCANNED_BINS_PER_PAIR = 8, /* that enters a window */
  MOST_RESIDENT_WARPS = 32,  /* in blocks of one */
  /* A warp fills its first windows in one launch, however many pairs they hold. */
  MOST_PAIRS_PER_LANE = 1 << 16,
};

static void launch_sums(TallyQueue *queue, const TallyWindowPlan *plan,
                        const TallyWindowGrid *windows) {
  const int threads =
      plan->shape.window < TALLY_SUM_THREADS / 8 ? TALLY_SUM_THREADS / 2 : TALLY_SUM_THREADS;
  TallySumArguments args = {
      .windows = *windows,
      .block_columns = (threads - plan->shape.window) / plan->shape.step + 1,
      .terms = tally_queue_table(queue, plan->terms,
                                 sizeof(uint64_t) * plan->plain_words *
                                     (tally_cell_count(windows->levels) + 1)),
  };
  const int across = tally_divide_up(windows->columns, args.block_columns);
  args.windows.strip_rows =
      tally_strip_rows(queue, windows, across * plan->plain_words * plan->shape.groups, 32);
  tally_queue_launch(queue, tally_texture_module, "sum_windows",
                     (TallyGrid){across * tally_divide_up(windows->rows, args.windows.strip_rows),
                                 plan->plain_words, plan->shape.groups, threads,
                                 2 * sizeof(uint64_t) * threads},
                     &args);
}

static TallySlideArguments lay_out_histograms(const TallyQueue *queue,
                                              const TallyWindowShape *shape,
                                              const TallyHistogramPass *pass) {
  TallySlideArguments args = {.pass = *pass, .warp_columns = WARP};
  args.counter_bits = pass->counter_limit <= 1 << 8 ? 8 : pass->counter_limit <= 1 << 16 ? 16 : 32;
  args.counter_words = tally_divide_up(pass->bins, 32 / args.counter_bits);
  /* A large window's counts of counters would dwarf its histogram. */
  args.scans = !pass->increments &&
               (pass->bins <= SCANNED_BINS_PER_PAIR * shape->window * shape->group_size ||
                pass->counter_limit > 8 * pass->bins);
  args.histogram_words =
      args.counter_words + (pass->increments || args.scans
                                ? 0
                                : tally_divide_up(pass->counter_limit, 32 / args.counter_bits));
  const int room = MIN(tally_queue_gpu(queue)->shared_bytes, WARP_HISTOGRAM_BYTES);
  const int pairs = pass->counter_limit / TALLY_COUNTER_STEP;
  while (args.warp_columns > 1 && (args.warp_columns * args.histogram_words * 4 > room ||
                                   pairs / WARP * args.warp_columns > MOST_PAIRS_PER_LANE))
    args.warp_columns /= 2;
  return args;
}

/* A warp waits for each batch of atomics, so its time is a count of those. */
static void launch_slides(TallyQueue *queue, TallySlideArguments *args, const char *kernel,
                          size_t shared_bytes, int wave) {
  TallyWindowGrid *windows = &args->windows;
  const TallyWindowShape *shape = &windows->shape;
  const double batch_nanoseconds =
      args->spill ? 3000 : 500 + 50.0 * wave / tally_queue_gpu(queue)->multiprocessors;
  const double row_nanoseconds =
      batch_nanoseconds * shape->group_size * args->pass.taps *
      tally_divide_up(shape->window * args->warp_columns, TALLY_SLIDE_BATCH * WARP);
  const int scan_batches =
      args->scans ? tally_divide_up(args->pass.bins * args->warp_columns, TALLY_SLIDE_BATCH * WARP)
                  : 0;
  const double step_nanoseconds =
      2 * MIN(shape->step, shape->window) * row_nanoseconds + scan_batches * batch_nanoseconds;
  const int across = tally_divide_up(windows->columns, args->warp_columns) * shape->groups;
  windows->strip_rows =
      tally_queue_series(queue, step_nanoseconds, tally_strip_rows(queue, windows, across, 48));

  const int tasks = across * tally_divide_up(windows->rows, windows->strip_rows);
  const int most_tasks =
      wave * tally_queue_series(queue,
                                shape->window * row_nanoseconds +
                                    MIN(windows->rows, windows->strip_rows) * step_nanoseconds,
                                tally_divide_up(tasks, wave));
  for (args->first_task = 0; args->first_task < tasks; args->first_task = args->end_task) {
    args->end_task = MIN(tasks, args->first_task + most_tasks);
    const int blocks = MIN(args->end_task - args->first_task, args->spill ? wave : INT_MAX);
    tally_queue_launch(queue, tally_texture_module, kernel,
                       (TallyGrid){blocks, 1, 1, WARP, shared_bytes}, args);
  }
}

static void launch_pass(TallyQueue *queue, const TallyHistogramPass *pass,
                        const TallyWindowGrid *windows, uint32_t *codes) {
  const TallyWindowShape *shape = &windows->shape;
  TallySlideArguments args = lay_out_histograms(queue, shape, pass);
  /* Matching costs the window's area for each pair, and histograms slow down as fewer fit. */
  const gboolean matches =
      pass->increments && pass->taps * shape->group_size == 1 && args.warp_columns < WARP &&
      shape->window * shape->window * args.warp_columns <= MATCHES_PER_WARP_UPDATE;
  args.warp_columns = matches ? WARP : args.warp_columns;
  args.windows = *windows;
  args.codes = codes;
  args.pass.increments =
      tally_queue_table(queue, pass->increments, sizeof(uint64_t) * pass->counter_limit);

  TallyGrid coding = tally_plane_grid(windows->plane.rect);
  coding.blocks_y = pass->taps;
  coding.blocks_z = shape->groups * shape->group_size;
  tally_queue_launch(queue, tally_texture_module, "code_pairs", coding, &args);

  const size_t bytes = sizeof(uint32_t) * args.warp_columns * args.histogram_words;
  const TallyGpuInfo *gpu = tally_queue_gpu(queue);
  if (matches) {
    launch_slides(queue, &args, "slide_matches", 0, gpu->multiprocessors * MOST_RESIDENT_WARPS);
  } else if (bytes <= (size_t)gpu->shared_bytes) {
    const int resident = MIN(MOST_RESIDENT_WARPS, tally_resident_blocks(queue, bytes));
    launch_slides(queue, &args, pass->increments ? "slide_histograms" : "slide_peaks", bytes,
                  gpu->multiprocessors * resident);
  } else {
    const int wave =
        (int)MIN(SPILL_BYTES / bytes, (size_t)windows->columns * windows->rows * shape->groups);
    args.spill = tally_queue_scratch(queue, bytes * wave);
    launch_slides(queue, &args,
                  pass->increments ? "slide_spilled_histograms" : "slide_spilled_peaks", 0, wave);
  }
}

static void launch_level_counts(TallyQueue *queue, const TallyWindowPlan *plan,
                                TallyLevelPlane plane, const TallyTile *tile) {
  tally_queue_zero(queue, tile->summary, sizeof(TallyLevelCounts));
  tally_queue_launch(queue, tally_texture_module, "count_levels",
                     (TallyGrid){tally_count_blocks(queue, tally_rect_area(tile->cells)), 1, 1,
                                 TALLY_COUNT_THREADS, sizeof(TallyLevelCounts)},
                     &(TallyDescribeArguments){plan->layout, plane, tile->cells, plan->shape.step,
                                               .level_counts = tile->summary});
}

void tally_launch_centres(TallyQueue *queue, const void *context, const TallyTile *tile) {
  const TallyWindowPlan *plan = context;
  launch_level_counts(queue, plan,
                      tally_launch_quantize(queue, &plan->quantizer, tile, tile->pixels), tile);
}

void tally_launch_features(TallyQueue *queue, const TallyWindowPlan *plan,
                           const TallyWindowGrid *windows, const TallyTile *tile) {
  const TallyDescribeArguments args = {tally_queue_layout(queue, plan),
                                       windows->plane,
                                       tile->cells,
                                       plan->shape.step,
                                       windows->sums,
                                       tile->result,
                                       tile->band_stride,
                                       NULL};
  const size_t per_thread = plan->layout.usual
                                ? 0
                                : sizeof(double) * plan->layout.feature_count *
                                      (plan->layout.combine == TALLY_COMBINE_RANGE ? 2 : 1);
  const int cells = (int)tally_rect_area(tile->cells);
  int threads = TALLY_DESCRIBE_THREADS;
  while (threads * per_thread > (size_t)tally_queue_gpu(queue)->shared_bytes)
    threads /= 2;
  tally_queue_launch(
      queue, tally_texture_module,
      plan->layout.usual ? "describe_usual_windows" : "describe_windows",
      (TallyGrid){tally_divide_up(cells, threads), 1, 1, threads, threads * per_thread}, &args);
  launch_level_counts(queue, plan, windows->plane, tile);
}

static TallyWindowGrid launch_grid(TallyQueue *queue, const TallyWindowPlan *plan,
                                   const TallyTile *tile, int words) {
  const TallyWindowShape *shape = &plan->shape;
  const TallyRect plane = tally_pixels_around(tile->cells, shape->step, shape->window / 2);
  TallyWindowGrid windows = {.shape = *shape,
                             .levels = plan->layout.levels,
                             .columns = tile->cells.width,
                             .rows = tile->cells.height,
                             .words = words};
  windows.plane = tally_launch_quantize(queue, &plan->quantizer, tile, plane);
  if (words > 0)
    windows.sums = tally_queue_scratch(queue, sizeof(uint64_t) * tally_rect_area(tile->cells) *
                                                  shape->groups * words);
  return windows;
}

TallyWindowGrid tally_launch_window_grid(TallyQueue *queue, const TallyWindowPlan *plan,
                                         const TallyTile *tile) {
  return launch_grid(queue, plan, tile, plan->layout.words);
}

/* The histograms' words are a group's last, whether or not the grid has the plain ones. */
static void launch_passes(TallyQueue *queue, const TallyWindowPlan *plan, gboolean packed,
                          const TallyWindowGrid *windows) {
  const size_t code_planes = (size_t)plan->most_taps * plan->shape.groups * plan->shape.group_size;
  uint32_t *codes = NULL;
  for (int i = 0, launched = 0; i < plan->pass_count; i++) {
    TallyHistogramPass pass = plan->passes[i];
    if (packed && pass.binning == TALLY_BIN_CELL && pass.increments)
      continue;
    if (launched++ == 0)
      codes = tally_queue_scratch(queue, sizeof(uint32_t) * tally_rect_area(windows->plane.rect) *
                                             code_planes);
    pass.word -= plan->layout.words - windows->words;
    launch_pass(queue, &pass, windows, codes);
  }
}

void tally_launch_windows(TallyQueue *queue, const void *context, const TallyTile *tile) {
  const TallyWindowPlan *plan = context;
  const gboolean packs = tally_should_pack_histograms(queue, plan),
                 at_once = tally_can_map_at_once(plan);
  const TallyWindowGrid windows =
      launch_grid(queue, plan, tile, plan->layout.words - (at_once ? plan->plain_words : 0));
  const TallyCellPlanes planes =
      packs || at_once ? tally_launch_cell_planes(queue, &windows) : (TallyCellPlanes){0};
  if (packs)
    tally_launch_packed_histograms(queue, plan, &windows, planes);
  launch_passes(queue, plan, packs, &windows);
  if (at_once) {
    tally_launch_usual_maps(queue, plan, &windows, planes, tile);
    launch_level_counts(queue, plan, windows.plane, tile);
  } else {
    launch_sums(queue, plan, &windows);
    tally_launch_features(queue, plan, &windows, tile);
  }
}
