#include "common/stamps/scatter-stage.h"
#include "cuda/embed.h"
#include "cuda/queue.h"
#include "cuda/splat/arguments.h"

TALLY_EMBED(tally_splat_module, "cuda/splat/kernels.fatbin");

enum { PATCH_BYTES = 44 * 1024, STAMP_BLOCKS_PER_MULTIPROCESSOR = 8 };

#define NANOSECONDS_PER_ADDITION 0.09
#define NANOSECONDS_PER_FILLING_STEP 0.2

static TallyGrid grid_over(TallyRect rect, int layers) {
  return (TallyGrid){tally_divide_up((int)tally_rect_area(rect), TALLY_SPLAT_THREADS), layers, 1,
                     TALLY_SPLAT_THREADS, 0};
}

static void upload_coding(TallyQueue *queue, TallyCoding *coding) {
  TallyCurve *curve = &coding->curve;
  const size_t size = sizeof(float) * curve->length * curve->count;
  coding->tone = tally_queue_table(queue, coding->tone, sizeof *coding->tone);
  curve->lights = tally_queue_table(queue, curve->lights, size);
  curve->thresholds = tally_queue_table(queue, curve->thresholds, size);
  curve->first_codes = tally_queue_table(queue, curve->first_codes,
                                         sizeof(uint16_t) * TALLY_CURVE_STEPS * curve->count);
}

static const void *upload_array(TallyQueue *queue, GArray *array) {
  return array->len ? tally_queue_table(queue, array->data,
                                        (size_t)array->len * g_array_get_element_size(array))
                    : NULL;
}

static void launch_plain_3x3(TallyQueue *queue, const TallyScatter *plan, const TallyTile *tile) {
  TallySmallGatherArguments args = {
      .frame = tally_tile_frame(tile), .scale = plan->stamps->scale, .unit = plan->unit};
  for (int tap = 0; tap < 9; tap++)
    args.weights[tap / 3][tap % 3] =
        plan->weights[(TALLY_GATHER_REACH + tap / 3 - 1) * TALLY_GATHER_SIDE + TALLY_GATHER_REACH +
                      tap % 3 - 1];
  const int warps =
      tally_block_count(tile->cells, TALLY_SMALL_GATHER_WIDTH, TALLY_SMALL_GATHER_ROWS);
  tally_queue_launch(queue, tally_splat_module, "gather_plain_3x3",
                     grid_over((TallyRect){0, 0, WARP, warps}, 1), &args);
}

/* FALSE if its patch does not fit. */
static gboolean launch_gather(TallyQueue *queue, TallyScatterArguments *args) {
  const TallyScatter *plan = &args->plan;
  const TallyRect cells = args->frame.cells,
                  patch = tally_rect_grown(
                      (TallyRect){0, 0, TALLY_GATHER_WIDTH, TALLY_GATHER_HEIGHT}, plan->reach);
  const TallyGrid grid = {tally_divide_up(cells.width, TALLY_GATHER_WIDTH) *
                              tally_divide_up(cells.height, TALLY_GATHER_HEIGHT),
                          1, 1, TALLY_SPLAT_THREADS,
                          sizeof(int64_t) * plan->channels * tally_rect_area(patch)};
  if (!plan->weights || grid.shared_bytes > (size_t)tally_queue_gpu(queue)->shared_bytes)
    return FALSE;
  args->plan.weights =
      tally_queue_table(queue, plan->weights,
                        sizeof(int32_t) * plan->channels * TALLY_GATHER_SIDE * TALLY_GATHER_SIDE);
  tally_queue_launch(queue, tally_splat_module, "gather", grid, args);
  return TRUE;
}

static void launch_blurs(TallyQueue *queue, TallyScatterArguments *args) {
  const TallyRect pixels = args->frame.pixels, blocks = tally_blur_blocks(pixels);
  args->blurs.rect = pixels;
  args->blurs.raw = tally_queue_scratch(queue, sizeof(int16_t) * tally_rect_area(pixels));
  args->blurs.snapped = tally_queue_scratch(queue, sizeof(int16_t) * tally_rect_area(pixels));
  args->blurs.ranges = tally_queue_scratch(queue, sizeof(TallyBlurRange) * tally_rect_area(blocks));
  args->blurs.floors = tally_queue_scratch(queue, sizeof(int16_t) * tally_rect_area(blocks));
  tally_queue_launch(queue, tally_splat_module, "read_blurs", grid_over(pixels, 1), args);
  tally_queue_launch(queue, tally_splat_module, "snap_blurs", grid_over(pixels, 1), args);
  if (args->plan.layers > 1) {
    tally_queue_launch(queue, tally_splat_module, "find_blur_ranges", grid_over(blocks, 1), args);
    tally_queue_launch(queue, tally_splat_module, "find_blur_floors", grid_over(blocks, 1), args);
  }
}

static void launch_emitters(TallyQueue *queue, TallyScatterArguments *args) {
  const TallyScatter *plan = &args->plan;
  args->patch_count =
      tally_block_count(args->around, TALLY_PATCH_WIDTH, TALLY_PATCH_HEIGHT) * plan->layers;
  const size_t sources = (size_t)args->patch_count * TALLY_PATCH_THREADS;
  args->emitters = tally_queue_scratch(queue, sizeof(TallyEmitter) * sources);
  args->slices = tally_queue_scratch(queue, sources);
  args->extents = tally_queue_zeros(queue, sizeof(TallySliceExtent) * plan->slices);
  args->patches = tally_queue_scratch(queue, sizeof(TallyPatch) * args->patch_count * plan->slices);
  tally_queue_launch(
      queue, tally_splat_module, "find_emitters",
      (TallyGrid){args->patch_count, 1, 1, TALLY_PATCH_THREADS, 2 * sizeof(int) * TALLY_MAX_SLICES},
      args);
}

typedef struct {
  int reach, taps;
} LargestStamp;

static void find_largest_stamps(const TallyScatterPlan *host, LargestStamp *by_slice) {
  for (guint i = 0; i < host->stamps->len; i++) {
    const TallyStamp *stamp = &host->scatter.stamps[i];
    const int32_t *rows = host->scatter.row_starts + stamp->rows;
    LargestStamp *largest = &by_slice[stamp->slice];
    largest->reach = MAX(largest->reach, stamp->reach);
    largest->taps = MAX(largest->taps, rows[2 * stamp->reach + 1] - rows[0]);
  }
}

static void launch_stamps(TallyQueue *queue, TallyScatterArguments *args, LargestStamp stamp) {
  static const char *const kernels[][TALLY_MAX_CHANNELS] = {
      {"stamp_1", "stamp_2", "stamp_3", "stamp_4", "stamp_5"},
      {"stamp_clipped_1", "stamp_clipped_2", "stamp_clipped_3", "stamp_clipped_4"}};
  const TallyGpuInfo *gpu = tally_queue_gpu(queue);
  const TallyRect cells = args->frame.cells;
  const gboolean clips = args->plan.running_weights != NULL;
  const int channels = args->plan.planes > 1 ? 1 : args->plan.channels,
            rows = MIN(TALLY_PATCH_HEIGHT + 2 * stamp.reach, cells.height),
            columns = MIN(TALLY_PATCH_WIDTH + 2 * stamp.reach + 1,
                          clips ? cells.width + 2 * TALLY_CLIPPING_MARGIN : INT_MAX),
            row_bytes = columns * (2 * channels + 1) * (int)sizeof(uint32_t);
  const int fitting =
      MIN(gpu->shared_bytes, MAX(PATCH_BYTES, gpu->shared_bytes / 3 - 1024)) / row_bytes;
  args->bands = fitting ? tally_divide_up(rows, fitting) : 1;
  args->band_rows = fitting ? tally_divide_up(rows, args->bands) : 0;
  args->shared_words = row_bytes / (int)sizeof(uint32_t) * args->band_rows;

  /* Only the device knows how many patches a slice has, so later launches may find none. */
  const double additions =
      ((double)TALLY_PATCH_THREADS * MIN(stamp.taps, rows * columns) + rows * columns) *
      args->plan.channels;
  args->most_patches =
      tally_queue_share(queue, additions * NANOSECONDS_PER_ADDITION, args->patch_count);
  const int blocks = (int)MIN((gint64)args->most_patches * args->bands,
                              gpu->multiprocessors * STAMP_BLOCKS_PER_MULTIPROCESSOR);
  for (args->first_patch = 0; args->first_patch < args->patch_count;
       args->first_patch += args->most_patches)
    tally_queue_launch(
        queue, tally_splat_module, kernels[clips][channels - 1],
        (TallyGrid){blocks, 1, 1, TALLY_PATCH_THREADS, (size_t)row_bytes * args->band_rows}, args);
}

static void launch_exposure(TallyQueue *queue, const TallyScatterArguments *args) {
  tally_queue_launch(
      queue, tally_splat_module, "expose_slice",
      (TallyGrid){args->frame.cells.height, 1, 1, TALLY_SPLAT_THREADS,
                  2 * sizeof(uint64_t) * TALLY_MAX_CHANNELS * TALLY_SPLAT_THREADS / WARP},
      args);
}

static void launch_scatter(TallyQueue *queue, const void *context, const TallyTile *tile) {
  const TallyScatterPlan *host = context;
  TallyScatterArguments args = {host->scatter, tally_tile_frame(tile),
                                .around = tally_rect_grown(tile->cells, host->scatter.reach)};
  TallyScatter *plan = &args.plan;
  if (plan->weights && plan->reach == 1 && tally_splat_is_plain(plan)) {
    launch_plain_3x3(queue, plan, tile);
    return;
  }
  upload_coding(queue, &plan->coding);
  plan->stamps = upload_array(queue, host->stamps);
  if (launch_gather(queue, &args))
    return;
  plan->row_starts = upload_array(queue, host->row_starts);
  plan->taps = upload_array(queue, host->taps);
  plan->running_weights =
      tally_queue_table(queue, plan->running_weights, sizeof(int32_t) * host->taps->len);
  plan->stamp_by_blur = upload_array(queue, host->stamp_by_blur);

  const size_t cells = tally_rect_area(tile->cells);
  args.sums = tally_queue_zeros(queue, sizeof(uint64_t) * cells * plan->channels);
  args.exposures =
      plan->slices > 1 ? tally_queue_zeros(queue, sizeof(TallyExposure) * cells) : NULL;
  if (plan->lens)
    launch_blurs(queue, &args);
  launch_emitters(queue, &args);
  LargestStamp largest[TALLY_MAX_SLICES] = {{0}};
  find_largest_stamps(host, largest);
  for (args.slice = plan->slices - 1; args.slice >= 0; args.slice--) {
    launch_stamps(queue, &args, largest[args.slice]);
    launch_exposure(queue, &args);
  }
}

/* FALSE if a row's run would be mostly halo. */
static gboolean launch_sideways(TallyQueue *queue, TallyWarpArguments *args) {
  const TallyWarp *plan = &args->plan;
  const int cell_size = (int)sizeof(uint32_t) +
                        (int)sizeof(uint64_t) * TALLY_WARP_SURFACES * plan->channels,
            halo = 2 * plan->fill_reach;
  const int most =
      (MIN(PATCH_BYTES, tally_queue_gpu(queue)->shared_bytes) - (int)sizeof(uint64_t)) / cell_size -
      halo;
  if (!plan->sideways || most < 2 * plan->travel + halo)
    return FALSE;
  args->run =
      MIN(most, MAX(TALLY_SPLAT_THREADS, 2 * TALLY_SPLAT_THREADS - halo - 2 * plan->travel));
  tally_queue_launch(queue, tally_splat_module, "warp_sideways",
                     (TallyGrid){tally_block_count(args->frame.cells, args->run, 1), 1, 1,
                                 TALLY_SPLAT_THREADS,
                                 (size_t)cell_size * (args->run + halo) + sizeof(uint64_t)},
                     args);
  return TRUE;
}

static void launch_warp(TallyQueue *queue, const void *context, const TallyTile *tile) {
  TallyWarpArguments args = {.plan = *(const TallyWarp *)context, .frame = tally_tile_frame(tile)};
  const TallyRect rect = tally_landing_rect(&args.plan, &args.frame);
  upload_coding(queue, &args.plan.coding);
  upload_coding(queue, &args.plan.result_coding);
  if (launch_sideways(queue, &args))
    return;
  args.landing = (TallyLanding){
      rect, tally_queue_zeros(queue, sizeof(uint32_t) * tally_rect_area(rect)), NULL};
  args.landing.sums = tally_queue_zeros(queue, sizeof(uint64_t) * tally_rect_area(rect) *
                                                   TALLY_WARP_SURFACES * args.plan.channels);
  tally_queue_launch(queue, tally_splat_module, "find_nearest", grid_over(tile->pixels, 1), &args);
  tally_queue_launch(queue, tally_splat_module, "land_sources", grid_over(tile->pixels, 1), &args);
  /* Every cell might be a hole that searches four ways. */
  const TallyRect cells = tile->cells;
  const int rows = tally_queue_share(
      queue, NANOSECONDS_PER_FILLING_STEP * (4 * args.plan.fill_reach + 1) * cells.width,
      cells.height);
  for (int top = cells.y; top < cells.y + cells.height; top += rows) {
    args.shown = tally_rect_intersect((TallyRect){cells.x, top, cells.width, rows}, cells);
    tally_queue_launch(queue, tally_splat_module, "show_warped", grid_over(args.shown, 1), &args);
  }
}

const TallyLauncher tally_splat_launchers[] = {
    {"scatter", .launch = launch_scatter}, {"warp", .launch = launch_warp}, {0}};
