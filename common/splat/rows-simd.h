/* The light that a row of pixels stamps, and the pixels that a row of sums becomes, compiled by
 * simd.c for each instruction set. Rows have a float for each channel of each pixel. */
#pragma once

#include "common/light/loops.h"
#include "common/splat/loops.h"

static const TallyLightLoops *const light_loops =
    &TALLY_THESE_LOOPS(tally_light_baseline, tally_light_avx2);

/* Loops over pixels vectorise once the compiler is shown their channels. */
TALLY_INLINE TallySplat with_channels(TallySplat plan, int colours, bool alpha) {
  plan.coding.colours = colours;
  plan.coding.alpha = alpha;
  return plan;
}

TALLY_INLINE void keep_stamped_light(TallySplat plan, const uint8_t *restrict light_shares,
                                     int count, float *restrict channels) {
  for (int i = 0; light_shares && i < count; i++)
    tally_put_light(
        &plan.coding, channels, i,
        tally_stamped_light(&plan, tally_get_light(&plan.coding, channels, i), light_shares, i));
  for (int i = 0; !light_shares && i < count; i++)
    tally_put_light(
        &plan.coding, channels, i,
        tally_stamped_light(&plan, tally_get_light(&plan.coding, channels, i), NULL, i));
}

static void emit_pixels(const TallySplat *plan, const TallySplatFrame *frame, size_t first,
                        int count, float *channels) {
  light_loops->decode_row(&plan->coding, frame->image, first, count, channels);
  if (tally_stamps_all_light(plan))
    return;
  const uint8_t *shares = frame->light_shares ? frame->light_shares + first : NULL;
  switch (tally_coding_bands(&plan->coding)) {
  case 1:
    keep_stamped_light(with_channels(*plan, 1, false), shares, count, channels);
    break;
  case 3:
    keep_stamped_light(with_channels(*plan, 3, false), shares, count, channels);
    break;
  case 4:
    keep_stamped_light(with_channels(*plan, 3, true), shares, count, channels);
    break;
  default:
    keep_stamped_light(with_channels(*plan, 1, true), shares, count, channels);
  }
}

/* What tally_splat_light() gives. The row may lie anywhere. */
static void emit_row(const TallySplat *plan, const TallySplatFrame *frame, TallyRect row,
                     float *channels) {
  const TallyRect pixels = frame->pixels;
  const ptrdiff_t bands = tally_coding_bands(&plan->coding);
  if (plan->drops && tally_rect_area(tally_rect_intersect(row, pixels)) == 0) {
    memset(channels, 0, sizeof *channels * bands * row.width);
    return;
  }
  /* Those of its pixels that are in the frame, or else one that repeats the nearest. */
  const int left = tally_clamp(pixels.x - row.x, 0, row.width - 1),
            right = tally_clamp(pixels.x + pixels.width - row.x, left + 1, row.width);
  emit_pixels(plan, frame, tally_nearest_index(pixels, row.x + left, row.y), right - left,
              channels + left * bands);
  for (ptrdiff_t i = left * bands - 1; i >= 0; i--)
    channels[i] = plan->drops ? 0 : channels[i + bands];
  for (ptrdiff_t i = right * bands; i < row.width * bands; i++)
    channels[i] = plan->drops ? 0 : channels[i - bands];
}

TALLY_INLINE void blend_pixels(TallySplat plan, const float *restrict picture, int count,
                               float *restrict channels) {
  for (int i = 0; i < count; i++)
    tally_put_light(&plan.coding, channels, i,
                    tally_splat_blend(&plan, tally_get_light(&plan.coding, channels, i),
                                      tally_get_light(&plan.coding, picture, i)));
}

static void blend_piece(const TallySplat *plan, const TallySplatFrame *frame, size_t first,
                        int count, float *channels) {
  const TallyCoding *coding = &plan->coding;
  float picture[4 * TALLY_ROW_PIECE];
  light_loops->decode_row(coding, frame->image, first, count, picture);
  if (!coding->alpha) /* each sample may as well be a grey pixel */
    blend_pixels(with_channels(*plan, 1, false), picture, count * coding->colours, channels);
  else if (coding->colours == 3)
    blend_pixels(with_channels(*plan, 3, true), picture, count, channels);
  else
    blend_pixels(with_channels(*plan, 1, true), picture, count, channels);
}

/* Without a branch, so that it vectorises. Zeros of either sign are dark. */
TALLY_INLINE bool has_light(const float *channels, size_t count) {
  uint32_t any = 0;
  for (size_t i = 0; i < count; i++)
    any |= tally_bits_of_float(channels[i]);
  return any << 1 != 0;
}

/* What tally_splat_develop() stores. It overwrites the channels. */
static void develop_row(const TallySplat *plan, const TallySplatFrame *frame, TallyRect row,
                        float *channels) {
  const TallyCoding *coding = &plan->coding;
  const size_t bands = tally_coding_bands(coding), size = bands * tally_type_size(coding->type);
  /* Tables give each sample back, unless alpha hides it. */
  const bool keeps_unlit = plan->shows_picture && coding->curve.lights && !coding->alpha;
  for (int x = 0; x < row.width; x += TALLY_ROW_PIECE) {
    float *piece = channels + x * bands;
    const size_t pixel = tally_rect_index(frame->pixels, row.x + x, row.y),
                 cell = tally_rect_index(frame->cells, row.x + x, row.y);
    const int count = MIN(TALLY_ROW_PIECE, row.width - x);
    if (keeps_unlit && !has_light(piece, count * bands)) {
      memcpy((char *)frame->result + cell * size, (const char *)frame->image + pixel * size,
             count * size);
      continue;
    }
    if (plan->adds)
      blend_piece(plan, frame, pixel, count, piece);
    light_loops->encode_row(coding, frame->result, cell, count, piece);
  }
}
