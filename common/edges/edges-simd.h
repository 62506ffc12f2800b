/* The inner loops that find edges on the CPU, which simd.c compiles for each instruction set. */
#pragma once

#include "common/edges/loops.h"

/* `bands` is 1 or 3 for plain grey or RGB, whose constants let the loop be vectorised; else 0. */
TALLY_INLINE void luma_run(TallyEdgePlan plan, TallySampleType type, int bands, const void *pixels,
                           int y, uint16_t *restrict out) {
  if (bands > 0) {
    plan.bands = bands;
    plan.red = 0;
    plan.green = bands / 3;
    plan.blue = 2 * plan.green;
    plan.alpha = TALLY_NO_BAND;
  }
  const size_t first = tally_pixel_at(&plan, 0, y);
  for (size_t x = 0; x < (size_t)plan.width; x++)
    out[x] = (uint16_t)tally_luma(&plan, type, pixels, first + x);
}

static void luma_row(const TallyEdgePlan *plan, const void *pixels, int y, uint16_t *out) {
  if (plan->type == TALLY_U8 && plan->bands == 1)
    luma_run(*plan, TALLY_U8, 1, pixels, y, out);
  else if (plan->type == TALLY_U8 && plan->bands == 3)
    luma_run(*plan, TALLY_U8, 3, pixels, y, out);
  else if (plan->type == TALLY_U8)
    luma_run(*plan, TALLY_U8, 0, pixels, y, out);
  else
    luma_run(*plan, plan->type, 0, pixels, y, out);
}

/* `middle` has the blur's radius of values on both sides, `stride` apart. */
static void blur_run(const TallyEdgePlan *plan, const uint16_t *middle, ptrdiff_t stride,
                     uint32_t *restrict sums, uint16_t *restrict out) {
  const int width = plan->width;
  const uint32_t own = plan->weights[0];
  for (int x = 0; x < width; x++)
    sums[x] = (1 << (TALLY_BLUR_BITS - 1)) + own * middle[x];
  for (int i = 1; i <= plan->radius; i++) {
    const uint16_t *before = middle - i * stride, *after = middle + i * stride;
    const uint32_t weight = plan->weights[i];
    for (int x = 0; x < width; x++)
      sums[x] += weight * (uint32_t)(before[x] + after[x]);
  }
  for (int x = 0; x < width; x++)
    out[x] = (uint16_t)(sums[x] >> TALLY_BLUR_BITS);
}

static void smooth_band(void *context, int band, TallyWorker *worker) {
  const TallyEdgeWork *work = context;
  const TallyEdgePlan *plan = work->plan;
  const int top = band * TALLY_BAND_ROWS, rows = MIN(TALLY_BAND_ROWS, plan->height - top),
            radius = plan->radius;
  const size_t width = plan->width;
  uint32_t *sums = tally_worker_scratch(worker, sizeof(uint16_t) *
                                                    (width * (rows + 2 * radius + 3) + 2 * radius));
  if (!sums)
    return;
  uint16_t *luma = (uint16_t *)(sums + width) + radius, *across = luma + width + radius;
  for (int row = 0; row < rows + 2 * radius; row++) {
    luma_row(plan, work->pixels, tally_clamp(top + row - radius, 0, plan->height - 1), luma);
    for (int i = 1; i <= radius; i++) {
      luma[-i] = luma[0];
      luma[width - 1 + i] = luma[width - 1];
    }
    blur_run(plan, luma, 1, sums, across + row * width);
  }
  for (int row = 0; row < rows; row++)
    blur_run(plan, across + (row + radius) * width, (ptrdiff_t)width, sums,
             work->blurred + (top + row) * width);
}

static void measure_band(void *context, int band, TallyWorker *worker G_GNUC_UNUSED) {
  TallyEdgeWork *work = context;
  const TallyEdgePlan *plan = work->plan;
  const int last = plan->width - 1;
  uint32_t histograms[2][TALLY_STRENGTH_BINS] = {{0}};
  for (int y = band * TALLY_BAND_ROWS; y < MIN((band + 1) * TALLY_BAND_ROWS, plan->height); y++) {
    const uint16_t *row = work->blurred + tally_pixel_at(plan, 0, y);
    const uint16_t *above = y > 0 ? row - plan->width : row,
                   *below = y + 1 < plan->height ? row + plan->width : row;
    uint16_t *restrict out = work->strengths + tally_pixel_at(plan, 0, y);
    out[0] = tally_strength(tally_gradient(plan, work->blurred, 0, y));
    out[last] = tally_strength(tally_gradient(plan, work->blurred, last, y));
    for (int x = 1; x < last; x++)
      out[x] = tally_strength(tally_gradient_between(above, row, below, x - 1, x, x + 1));
    for (int x = 0; x <= last; x++)
      histograms[x & 1][out[x] >> TALLY_STRENGTH_SHIFT]++;
  }
  g_mutex_lock(&work->histogram_lock);
  for (int bin = 0; bin < TALLY_STRENGTH_BINS; bin++)
    work->histogram[bin] += histograms[0][bin] + histograms[1][bin];
  g_mutex_unlock(&work->histogram_lock);
}

/* `flags` holds 0 or 1 for each pixel, and zeros up to a whole word. */
static void pack_flags(const uint8_t *flags, int words, uint32_t *out) {
  for (int word = 0; word < words; word++) {
    uint32_t bits = 0;
    for (int byte = 0; byte < 4; byte++, flags += 8) {
      uint64_t eight;
      memcpy(&eight, flags, sizeof eight);
      bits |= (uint32_t)(GUINT64_FROM_LE(eight) * UINT64_C(0x0102040810204080) >> 56) << 8 * byte;
    }
    out[word] = bits;
  }
}

static void thin_band(void *context, int band, TallyWorker *worker) {
  const TallyEdgeWork *work = context;
  const TallyEdgePlan *plan = work->plan;
  const int width = plan->width, low = work->thresholds.low;
  const size_t padded = (size_t)32 * plan->mask_pitch;
  uint8_t *restrict flags = tally_worker_scratch(worker, padded);
  if (!flags)
    return;
  memset(flags, 0, padded);
  for (int y = band * TALLY_BAND_ROWS; y < MIN((band + 1) * TALLY_BAND_ROWS, plan->height); y++) {
    const uint16_t *row = work->strengths + tally_pixel_at(plan, 0, y);
    const uint16_t *above = y > 0 ? row - width : row,
                   *below = y + 1 < plan->height ? row + width : row;
    uint32_t *weak = work->weak + tally_word_at(plan, 0, y),
             *strong = work->strong + tally_word_at(plan, 0, y);
    /* Few pixels peak along either axis, and only those need their gradient's direction. */
    flags[0] = flags[width - 1] = 1;
    for (int x = 1; x < width - 1; x++)
      flags[x] = (row[x] >= low) & (((row[x] > row[x - 1]) & (row[x] >= row[x + 1])) |
                                    ((row[x] > above[x]) & (row[x] >= below[x])));
    pack_flags(flags, plan->mask_pitch, weak);
    for (int word = 0; word < plan->mask_pitch; word++)
      for (uint32_t bits = weak[word]; bits; bits &= bits - 1) {
        const int x = 32 * word + __builtin_ctz(bits);
        const uint32_t bit = bits & -bits;
        const bool peak =
            row[x] >= low &&
            tally_ridge(plan, (TallyGradients){work->blurred, work->strengths}, x, y).is_peak;
        weak[word] &= peak ? ~0U : ~bit;
        strong[word] |= peak && row[x] >= work->thresholds.high ? bit : 0;
      }
  }
}

static void select_band(void *context, int band, TallyWorker *worker) {
  const TallyEdgeWork *work = context;
  const TallyEdgePlan plan = *work->plan;
  const size_t padded = (size_t)32 * plan.mask_pitch;
  uint8_t *restrict flags = tally_worker_scratch(worker, 3 * padded);
  if (!flags)
    return;
  memset(flags, 0, padded);
  uint16_t *luma = (uint16_t *)(flags + padded);
  for (int y = band * TALLY_BAND_ROWS; y < MIN((band + 1) * TALLY_BAND_ROWS, plan.height); y++) {
    const size_t first = tally_pixel_at(&plan, 0, y);
    if (work->edges.sites) {
      const uint32_t *sites = work->edges.sites + first;
      for (int x = 0; x < plan.width; x++)
        flags[x] = sites[x] != 0;
    } else {
      luma_row(&plan, work->pixels, y, luma);
      for (int x = 0; x < plan.width; x++)
        flags[x] = tally_passes_threshold(&plan, luma[x]);
    }
    for (int x = 0; work->kept && x < plan.width; x++)
      flags[x] &= work->kept[first + x] != 0;
    pack_flags(flags, plan.mask_pitch, work->edges.mask + tally_word_at(&plan, 0, y));
  }
}
