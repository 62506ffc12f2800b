#include "cuda/stamps/launch.h"

#include "cuda/embed.h"

TALLY_EMBED(tally_stamps_module, "cuda/stamps/kernels.fatbin");

enum { PATCH_BYTES = 44 * 1024, STAMP_BLOCKS_PER_MULTIPROCESSOR = 8 };

#define NANOSECONDS_PER_ADDITION 0.09

static const void *upload_list(TallyQueue *queue, const TallyList *list) {
  return tally_queue_table(queue, list->items, list->count * list->item_size);
}

static const TallyTap *unfold_taps(TallyQueue *queue, const TallyStampTable *table) {
  const TallyUnfolding work = {upload_list(queue, &table->folded_stamps),
                               upload_list(queue, &table->quarters),
                               upload_list(queue, &table->row_starts),
                               tally_queue_scratch(queue, sizeof(TallyTap) * table->tap_count)};
  tally_queue_launch(queue, tally_stamps_module, "unfold_stamps",
                     (TallyGrid){(int)table->folded_stamps.count, 1, 1, TALLY_UNFOLDING_THREADS, 0},
                     &work);
  return work.taps;
}

TallyStampArguments tally_begin_stamping(TallyQueue *queue, const TallyStampTable *table,
                                         TallyRect cells) {
  TallyStampArguments args = {table->stamping, cells,
                              .around = tally_rect_grown(cells, table->stamping.reach)};
  TallyStamping *plan = &args.plan;
  plan->stamps = upload_list(queue, &table->stamps);
  plan->row_starts = upload_list(queue, &table->row_starts);
  plan->taps =
      table->folded_stamps.count > 0 ? unfold_taps(queue, table) : upload_list(queue, &table->taps);
  plan->running_weights =
      tally_queue_table(queue, table->running_weights, sizeof(int32_t) * table->taps.count);

  args.sums = tally_queue_zeros(queue, sizeof(uint64_t) * tally_rect_area(cells) * plan->channels);
  if (plan->slices > 1)
    args.exposures = tally_queue_zeros(queue, sizeof(TallyExposure) * tally_rect_area(cells));
  args.patch_count =
      tally_block_count(args.around, TALLY_PATCH_WIDTH, TALLY_PATCH_HEIGHT) * plan->layers;
  const size_t sources = (size_t)args.patch_count * TALLY_PATCH_THREADS;
  args.emitters = tally_queue_scratch(queue, sizeof(TallyEmitter) * sources);
  args.slices = tally_queue_scratch(queue, sources);
  args.extents = tally_queue_zeros(queue, sizeof(TallySliceExtent) * plan->slices);
  args.patches = tally_queue_scratch(queue, sizeof(TallyPatch) * args.patch_count * plan->slices);
  return args;
}

TallyGrid tally_emitting_grid(const TallyStampArguments *args) {
  return (TallyGrid){args->patch_count, 1, 1, TALLY_PATCH_THREADS,
                     2 * sizeof(int) * TALLY_MAX_SLICES};
}

void tally_launch_stamps(TallyQueue *queue, const TallyStampTable *table,
                         TallyStampArguments *args) {
  static const char *const kernels[][TALLY_MAX_CHANNELS] = {
      {"stamp_1", "stamp_2", "stamp_3", "stamp_4", "stamp_5"},
      {"stamp_clipped_1", "stamp_clipped_2", "stamp_clipped_3", "stamp_clipped_4"}};
  const TallyStampSize stamp = table->largest[args->slice];
  const TallyGpuInfo *gpu = tally_queue_gpu(queue);
  const TallyRect cells = args->cells;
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
        queue, tally_stamps_module, kernels[clips][channels - 1],
        (TallyGrid){blocks, 1, 1, TALLY_PATCH_THREADS, (size_t)row_bytes * args->band_rows}, args);
}

TallyGrid tally_exposing_grid(const TallyStampArguments *args) {
  return (TallyGrid){args->cells.height, 1, 1, TALLY_ROW_THREADS,
                     2 * sizeof(uint64_t) * TALLY_MAX_CHANNELS * TALLY_ROW_THREADS / WARP};
}
