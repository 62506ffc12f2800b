#include "common/splat/scatter-stage.h"
#include "cuda/embed.h"
#include "cuda/launchers.h"
#include "cuda/splat/arguments.h"

TALLY_EMBED(tally_splat_image, "cuda/splat/kernels.fatbin");

enum { WARP = 32 };

static TallyGrid grid_over(TallyRect rect, int layers) {
  return (TallyGrid){tally_divide_up((int)tally_rect_area(rect), TALLY_SPLAT_THREADS), layers, 1,
                     TALLY_SPLAT_THREADS, 0};
}

static void upload_coding(TallyQueue *queue, TallyCoding *coding) {
  const size_t size = sizeof(float) << (coding->type == TALLY_U8 ? 8 : 16);
  coding->lights = tally_queue_table(queue, coding->lights, size);
  coding->thresholds = tally_queue_table(queue, coding->thresholds, size);
}

static const void *upload_array(TallyQueue *queue, GArray *array) {
  return array->len ? tally_queue_table(queue, array->data,
                                        (size_t)array->len * g_array_get_element_size(array))
                    : NULL;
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
  const gboolean usual = plan->reach == 1 && plan->channels == 4 &&
                         plan->coding.type == TALLY_F32 && !plan->coding.srgb;
  tally_queue_launch(queue, usual ? "gather_float_rgba" : "gather", grid, args);
  return TRUE;
}

static void launch_scatter(TallyQueue *queue, const void *context, const TallyTile *tile) {
  const TallyScatterPlan *host = context;
  TallyScatterArguments args = {host->scatter, tally_tile_frame(tile),
                                .around = tally_rect_grown(tile->cells, host->scatter.reach)};
  TallyScatter *plan = &args.plan;
  upload_coding(queue, &plan->coding);
  plan->stamps = upload_array(queue, host->stamps);
  if (launch_gather(queue, &args))
    return;
  plan->row_starts = upload_array(queue, host->row_starts);
  plan->taps = upload_array(queue, host->taps);
  plan->stamp_by_blur = upload_array(queue, host->stamp_by_blur);

  const size_t cells = tally_rect_area(tile->cells),
               sources = tally_rect_area(args.around) * plan->layers;
  args.emitters = tally_queue_scratch(queue, sizeof(TallyEmitter) * sources);
  args.slices = tally_queue_scratch(queue, sources);
  args.sums = tally_queue_zeros(queue, sizeof(uint64_t) * cells * plan->channels);
  args.exposures =
      plan->slices > 1 ? tally_queue_zeros(queue, sizeof(TallyExposure) * cells) : NULL;
  if (plan->lens) {
    args.raw_blurs = tally_queue_scratch(queue, sizeof(int16_t) * tally_rect_area(tile->pixels));
    args.blurs = tally_queue_scratch(queue, sizeof(int16_t) * tally_rect_area(tile->pixels));
    tally_queue_launch(queue, "read_blurs", grid_over(tile->pixels, 1), &args);
    tally_queue_launch(queue, "snap_blurs", grid_over(tile->pixels, 1), &args);
  }
  tally_queue_launch(queue, "find_emitters", grid_over(args.around, plan->layers), &args);
  for (args.slice = plan->slices - 1; args.slice >= 0; args.slice--) {
    tally_queue_launch(queue, "stamp_slice", grid_over(args.around, plan->layers), &args);
    tally_queue_launch(queue, "expose_slice",
                       grid_over((TallyRect){0, 0, WARP, tile->cells.height}, 1), &args);
  }
}

static void launch_warp(TallyQueue *queue, const void *context, const TallyTile *tile) {
  TallyWarpArguments args = {.plan = *(const TallyWarp *)context, .frame = tally_tile_frame(tile)};
  const TallyRect rect = tally_landing_rect(&args.plan, &args.frame);
  upload_coding(queue, &args.plan.coding);
  upload_coding(queue, &args.plan.result_coding);
  args.landing = (TallyLanding){
      rect, tally_queue_zeros(queue, sizeof(uint32_t) * tally_rect_area(rect)), NULL};
  args.landing.sums = tally_queue_zeros(queue, sizeof(uint64_t) * tally_rect_area(rect) *
                                                   TALLY_WARP_SURFACES * args.plan.channels);
  tally_queue_launch(queue, "find_nearest", grid_over(tile->pixels, 1), &args);
  tally_queue_launch(queue, "land_sources", grid_over(tile->pixels, 1), &args);
  tally_queue_launch(queue, "show_warped", grid_over(tile->cells, 1), &args);
}

const TallyLauncher tally_scatter_launcher = {"scatter", tally_splat_image, launch_scatter};
const TallyLauncher tally_warp_launcher = {"warp", tally_splat_image, launch_warp};
