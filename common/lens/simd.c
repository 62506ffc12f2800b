/* The lens's inner loops, compiled once for each instruction set. */
#include "common/engine/simd.h"

#include "common/lens/convolution-simd.h"
#include "common/lens/scatter-simd.h"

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

const TallyLensLoops TALLY_THESE_LOOPS(tally_lens_baseline, tally_lens_avx2) = {
    .read_blurs = read_blurs,
    .snap_blurs = snap_blurs,
    .find_sharpness = find_sharpness,
    .scatter_steps = {list_sources, expose_column, develop_block},
    .convolution_steps = {emit_row, develop_row},
};
