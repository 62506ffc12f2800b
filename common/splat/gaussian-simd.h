/* The two passes of a Gaussian on the CPU, compiled by simd.c for each instruction set. Both treat
 * a row as plain samples, so that no lane idles whatever the number of channels. */
#pragma once

#include "common/base/quads.h"
#include "common/splat/loops.h"

enum { STRIP_QUADS = TALLY_STRIP_SAMPLES / 4 };

/* One strip's sums, from values that lie `stride` apart. Both sides share a multiplication. */
TALLY_INLINE void sum_strip(const TallyGaussian *gaussian, const int64_t *first, ptrdiff_t stride,
                            int64_t *result) {
  const int reach = gaussian->reach;
  const int64_t *last = first + 2 * stride * reach;
  Quad sums[STRIP_QUADS];
  Factor factor;
  TALLY_UNROLL
  for (int i = 0; i < STRIP_QUADS; i++) {
    sums[i] = (Quad){0};
    split_factor(&factor, (const Quad *)(first + stride * reach) + i);
    add_product(&sums[i], &factor, gaussian->weights[reach]);
  }
  for (int tap = 0; tap < reach; tap++, first += stride, last -= stride) {
    TALLY_UNROLL
    for (int i = 0; i < STRIP_QUADS; i++) {
      const Quad pair = ((const Quad *)first)[i] + ((const Quad *)last)[i];
      split_factor(&factor, &pair);
      add_product(&sums[i], &factor, gaussian->weights[tap]);
    }
  }
  TALLY_UNROLL
  for (int i = 0; i < STRIP_QUADS; i++)
    ((Quad *)result)[i] = sums[i];
}

/* A bare blur of linear float RGB asks no questions, once the compiler is shown its plan. */
TALLY_INLINE TallySplat bare_rgb_plan(void) {
  return (TallySplat){.coding = tally_plain_coding(TALLY_F32, 3, false, false), .gain = 1};
}

TALLY_INLINE bool is_bare_rgb(const TallySplat *plan) {
  return tally_splat_is_bare(plan) && tally_coding_bands(&plan->coding) == 3;
}

TALLY_INLINE void emit_row(TallySplat plan, TallyGaussian gaussian, TallySplatFrame frame,
                           TallyRect row, int64_t *values) {
  for (int x = row.x; x < row.x + row.width; x++, values += tally_coding_bands(&plan.coding))
    tally_gaussian_emit(&plan, &gaussian, &frame, x, row.y, values, 1);
}

static void sum_gaussian_row(void *context, int index, TallyWorker *worker) {
  const TallyGaussianWork *work = context;
  const TallySplat *plan = &work->plan->splat;
  const TallyGaussian gaussian = work->plan->gaussian;
  const TallyRect around = tally_rect_grown(work->frame.cells, gaussian.reach),
                  row = {around.x, around.y + index, around.width, 1};
  const int channels = tally_coding_bands(&plan->coding);
  const size_t count = (size_t)row.width * channels;
  int64_t *values = tally_worker_scratch(worker, sizeof *values * (count + TALLY_STRIP_SAMPLES));
  if (!values)
    return;
  if (is_bare_rgb(plan))
    emit_row(bare_rgb_plan(), gaussian, work->frame, row, values);
  else
    emit_row(*plan, gaussian, work->frame, row, values);
  memset(values + count, 0, sizeof *values * TALLY_STRIP_SAMPLES);
  for (size_t strip = 0; strip < tally_strip_count(work->frame.cells.width, channels); strip++) {
    int64_t sums[TALLY_STRIP_SAMPLES],
        *rescaled = work->strips + (strip * around.height + index) * TALLY_STRIP_SAMPLES;
    sum_strip(&gaussian, values + strip * TALLY_STRIP_SAMPLES, channels, sums);
    for (int i = 0; i < TALLY_STRIP_SAMPLES; i++)
      rescaled[i] = tally_gaussian_rescale(sums[i]);
  }
}

TALLY_INLINE void develop_sums(TallySplat plan, TallyGaussian gaussian, TallySplatFrame frame,
                               TallyRect cells, const int64_t *sums) {
  const size_t channels = tally_coding_bands(&plan.coding);
  for (int y = 0; y < cells.height; y++, sums += TALLY_GAUSSIAN_BLOCK * channels)
    for (int x = 0; x < cells.width; x++)
      tally_gaussian_develop(&plan, &gaussian, &frame, cells.x + x, cells.y + y,
                             sums + x * channels);
}

static void sum_gaussian_columns(void *context, int task, TallyWorker *worker) {
  const TallyGaussianWork *work = context;
  const TallySplat *plan = &work->plan->splat;
  const TallyGaussian gaussian = work->plan->gaussian;
  const TallyRect tile = work->frame.cells,
                  cells = tally_block_of(tile, TALLY_GAUSSIAN_BLOCK, TALLY_GAUSSIAN_BLOCK, task);
  const int channels = tally_coding_bands(&plan->coding), rows = tile.height + 2 * gaussian.reach;
  const size_t pitch = (size_t)TALLY_GAUSSIAN_BLOCK * channels,
               first_strip = tally_strip_count(cells.x - tile.x, channels);
  int64_t *sums = tally_worker_scratch(worker, sizeof *sums * pitch * TALLY_GAUSSIAN_BLOCK);
  if (!sums)
    return;
  for (size_t strip = 0; strip < tally_strip_count(cells.width, channels); strip++) {
    const size_t top = (first_strip + strip) * rows + (cells.y - tile.y);
    for (int y = 0; y < cells.height; y++)
      sum_strip(&gaussian, work->strips + (top + y) * TALLY_STRIP_SAMPLES, TALLY_STRIP_SAMPLES,
                sums + y * pitch + strip * TALLY_STRIP_SAMPLES);
  }
  if (is_bare_rgb(plan))
    develop_sums(bare_rgb_plan(), gaussian, work->frame, cells, sums);
  else
    develop_sums(*plan, gaussian, work->frame, cells, sums);
}
