/* Counting bright pixels on the CPU, compiled by simd.c for each instruction set. The shares first
 * say whether each pixel is bright, and the counts are of those within reach above and below. */
#pragma once

#include "common/light/rows-simd.h"

TALLY_INLINE void mark_bright(TallyLightSize size, int colours, bool alpha, const float *channels,
                              int count, uint8_t *restrict bright) {
  const TallyCoding coding = tally_plain_coding(TALLY_F32, colours, alpha, false);
  for (int i = 0; i < count; i++)
    bright[i] = tally_is_bright_light(size, tally_get_light(&coding, channels, i));
}

static void mark_bright_row(void *context, int row, TallyWorker *worker G_GNUC_UNUSED) {
  const TallyLightCount *work = context;
  const TallyCoding *coding = &work->coding;
  float channels[4 * TALLY_ROW_PIECE];
  for (int x = 0; x < work->rect.width; x += TALLY_ROW_PIECE) {
    const size_t first = (size_t)row * work->rect.width + x;
    const int count = MIN(TALLY_ROW_PIECE, work->rect.width - x);
    decode_row(coding, work->image, first, count, channels);
    if (coding->colours == 1)
      mark_bright(work->size, 1, coding->alpha, channels, count, work->shares + first);
    else if (coding->alpha)
      mark_bright(work->size, 3, true, channels, count, work->shares + first);
    else
      mark_bright(work->size, 3, false, channels, count, work->shares + first);
  }
}

static void count_down_strip(void *context, int strip, TallyWorker *worker G_GNUC_UNUSED) {
  const TallyLightCount work = *(const TallyLightCount *)context;
  const int left = strip * TALLY_COUNTED_COLUMNS,
            width = MIN(TALLY_COUNTED_COLUMNS, work.rect.width - left), height = work.rect.height,
            reach = work.size.reach;
  const size_t pitch = work.rect.width;
  const uint8_t *bright = work.shares + left;
  uint16_t counts[TALLY_COUNTED_COLUMNS] = {0};
  for (int y = -reach; y < height; y++) {
    if (y + reach < height)
      for (int x = 0; x < width; x++)
        counts[x] += bright[(y + reach) * pitch + x];
    if (y >= 0)
      memcpy(work.counts + y * pitch + left, counts, width * sizeof *counts);
    if (y >= reach)
      for (int x = 0; x < width; x++)
        counts[x] -= bright[(y - reach) * pitch + x];
  }
}

/* Only the running sum is serial. It stays level beyond both ends of the row. */
static void count_along_row(void *context, int row, TallyWorker *worker) {
  const TallyLightCount work = *(const TallyLightCount *)context;
  const int width = work.rect.width, reach = work.size.reach, window = 2 * reach + 1;
  const uint16_t *counts = work.counts + (size_t)row * width;
  uint8_t *restrict shares = work.shares + (size_t)row * width;
  int *running = tally_worker_scratch(worker, sizeof *running * (width + window)), total = 0;
  if (!running)
    return;
  memset(running, 0, sizeof *running * (reach + 1));
  TALLY_UNROLL_SOME
  for (int x = 0; x < width; x++)
    running[reach + 1 + x] = total += counts[x];
  for (int x = width; x < width + reach; x++)
    running[reach + 1 + x] = total;
  for (int x = 0; x < width; x++)
    shares[x] = tally_share_for_count(work.size, running[x + window] - running[x]);
}
