/* The lens's inner loops, compiled once for each instruction set. */
#include "common/engine/simd.h"

#include "common/lens/loops.h"
#include "common/stamps/sources-simd.h"

static void read_blurs(void *context, int row, TallyWorker *worker G_GNUC_UNUSED) {
  const TallyLensWork *work = context;
  const TallyLens plan = *work->plan;
  const TallyLensFrame frame = work->frame;
  const size_t width = frame.pixels.width;
  int16_t *raw = work->blurs.raw;
  if (plan.shape.kind == TALLY_FOCUS_NONE)
    for (size_t at = row * width; at < (row + 1) * width; at++)
      raw[at] = (int16_t)tally_depth_blur(&plan, &frame, at);
  else
    for (int x = 0; x < frame.pixels.width; x++)
      raw[row * width + x] =
          (int16_t)tally_shape_blur(&plan, frame.pixels.x + x, frame.pixels.y + row);
}

static void find_sharpness(void *context, int row, TallyWorker *worker G_GNUC_UNUSED) {
  const TallyLensWork *work = context;
  const TallyLens plan = *work->plan;
  const TallyLensFrame frame = work->frame;
  uint8_t *out = (uint8_t *)frame.result + (size_t)row * frame.cells.width;
  for (int x = 0; x < frame.cells.width; x++)
    out[x] = tally_sharpness_at(&plan, &frame, frame.cells.x + x, frame.cells.y + row);
}

static __attribute__((noinline)) void snap_run(int step, int reach, int width, const int16_t *above,
                                               const int16_t *row, const int16_t *below,
                                               int16_t *restrict out) {
  for (int x = reach; x < width - reach; x++)
    out[x] = tally_snap_between(step, above + x, row + x, below + x, -reach, 0, reach);
}

static void snap_blurs(void *context, int block_row, TallyWorker *worker G_GNUC_UNUSED) {
  const TallyLensWork *work = context;
  const TallyRect rect = work->frame.pixels;
  const int top = rect.y + block_row * TALLY_BLUR_BLOCK, reach = work->plan->snap_reach,
            step = work->plan->snap_step;
  const int16_t *raw = work->blurs.raw;
  for (int y = top; y < MIN(top + TALLY_BLUR_BLOCK, rect.y + rect.height); y++) {
    const size_t first = tally_rect_index(rect, rect.x, y);
    const int16_t *above = raw + tally_nearest_index(rect, rect.x, y - reach),
                  *below = raw + tally_nearest_index(rect, rect.x, y + reach);
    int16_t *out = work->blurs.snapped + first;
    snap_run(step, reach, rect.width, above, raw + first, below, out);
    for (int x = 0; x < MIN(reach, rect.width); x++) {
      out[x] = tally_snapped_blur(work->plan, &work->frame, raw, rect.x + x, y);
      out[rect.width - 1 - x] =
          tally_snapped_blur(work->plan, &work->frame, raw, rect.x + rect.width - 1 - x, y);
    }
  }
  for (int column = 0; column < tally_blur_blocks(rect).width; column++)
    tally_set_blur_range(&work->blurs, column, block_row);
}

/* RGB is the usual job, and copies of its plans with that as constants spare the loops most of
 * their questions. */
TALLY_INLINE bool is_rgb(const TallyCoding *coding) {
  return coding->colours == 3 && !coding->alpha;
}

TALLY_INLINE TallyLens lens_for_rgb(TallyLens plan) {
  plan.coding.colours = 3;
  plan.coding.alpha = false;
  return plan;
}

TALLY_INLINE TallyStamping stamping_for_rgb(TallyStamping plan) {
  plan.coding.colours = 3;
  plan.coding.alpha = false;
  plan.channels = 4;
  plan.planes = 1;
  return plan;
}

TALLY_INLINE void list_row(const TallyScatterWork *scatter, TallyLens plan, TallyStamping stamping,
                           int index, TallyWorker *worker) {
  const TallyLensWork *work = scatter->context;
  const TallyLensFrame frame = work->frame;
  const TallyBlurs blurs = work->blurs;
  const TallyRect around = scatter->around;
  RowListing listing;
  if (!start_listing(&listing, scatter, index, worker))
    return;
  for (int x = around.x, y = around.y + index; x < around.x + around.width; x++) {
    list_source(&listing, &stamping, tally_lens_emitter(&plan, &frame, &blurs, 0, x, y), x);
    if (stamping.layers > 1)
      list_source(&listing, &stamping, tally_lens_emitter(&plan, &frame, &blurs, 1, x, y), x);
  }
  sort_by_slice(&listing, &stamping);
}

static void list_sources(void *context, int index, TallyWorker *worker) {
  const TallyScatterWork *scatter = context;
  const TallyLens *plan = ((const TallyLensWork *)scatter->context)->plan;
  if (is_rgb(&plan->coding))
    list_row(scatter, lens_for_rgb(*plan), stamping_for_rgb(*scatter->plan), index, worker);
  else
    list_row(scatter, *plan, *scatter->plan, index, worker);
}

TALLY_INLINE void expose_cells(TallyStamping plan, const TallyColumnSums *column,
                               TallyExposure *exposures) {
  for (int y = 0; y < TALLY_SCATTER_ROWS; y++) {
    const int64_t *four = column->sums[y];
    const int64_t sums[TALLY_MAX_CHANNELS] = {four[0], four[1], four[2], four[3],
                                              column->fifths[y]};
    tally_lens_expose(&plan, sums, &exposures[y]);
  }
}

static void expose_column(const TallyStamping *plan, const TallyColumnSums *column,
                          TallyExposure *exposures) {
  if (is_rgb(&plan->coding))
    expose_cells(stamping_for_rgb(*plan), column, exposures);
  else
    expose_cells(*plan, column, exposures);
}

TALLY_INLINE void develop_cells(TallyLens plan, TallyLensFrame frame, const TallyBlurs *blurs,
                                TallyRect cells, const TallyExposure *exposures) {
  for (int left = 0; left < cells.width; left += TALLY_DEVELOPED_COLUMNS)
    for (int y = 0; y < cells.height; y++)
      for (int x = left; x < MIN(left + TALLY_DEVELOPED_COLUMNS, cells.width); x++)
        tally_lens_develop(&plan, &frame, blurs, cells.x + x, cells.y + y,
                           exposures[x * TALLY_SCATTER_ROWS + y]);
}

static void develop_block(const void *context, TallyRect cells, const TallyExposure *exposures) {
  const TallyLensWork *work = context;
  if (is_rgb(&work->plan->coding))
    develop_cells(lens_for_rgb(*work->plan), work->frame, &work->blurs, cells, exposures);
  else
    develop_cells(*work->plan, work->frame, &work->blurs, cells, exposures);
}

const TallyLensLoops TALLY_THESE_LOOPS(tally_lens_baseline, tally_lens_avx2) = {
    .read_blurs = read_blurs,
    .snap_blurs = snap_blurs,
    .find_sharpness = find_sharpness,
    .steps = {list_sources, expose_column, develop_block},
};
