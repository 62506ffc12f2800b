/* Convolving on the CPU, compiled by simd.c for each instruction set. */
#pragma once

#include "common/base/quads.h"
#include "common/stamps/convolution-work.h"

enum { RUN = TALLY_CONVOLVED_RUN };

TALLY_INLINE size_t index_of_row(const TallyConvolvedBlock *block, int channel, int row) {
  return (size_t)channel * (block->cells.height + 2 * block->plan->reach) + row;
}

TALLY_INLINE Quad *running_sums_of(const TallyConvolvedBlock *block, int channel, int row) {
  return (Quad *)block->running_sums + index_of_row(block, channel, row) * block->plan->pitch;
}

static void sum_along_row(const TallyConvolvedBlock *block, int row, float *lights) {
  const int reach = block->plan->reach, channels = block->plan->channels;
  const TallyRect sources = {block->cells.x - reach, block->cells.y - reach + row,
                             TALLY_BLOCK_PARTS * block->part_width + 2 * reach, 1};
  block->steps->emit_row(block->context, sources, lights);
  const size_t part = (size_t)block->part_width * channels;
  for (int channel = 0; channel < channels; channel++) {
    const float *light = lights + channel, level = *light, scale = block->plan->scales[channel];
    Quad *sum = running_sums_of(block, channel, row), running = {0};
    Integers uneven = {0};
    *sum++ = running;
    for (const Quad *end = sum + block->part_width + 2 * (ptrdiff_t)reach; sum < end;
         light += channels) {
      const Floats four = {light[0], light[part], light[2 * part], light[3 * part]};
      Quad values;
      round_to_quad(&values, four * scale);
      *sum++ = running += values;
      uneven |= four != level;
    }
    block->levels[index_of_row(block, channel, row)] =
        uneven[0] | uneven[1] | uneven[2] | uneven[3] ? NAN : level;
  }
}

/* Eight bytes in one load, since each load of a number holds up several of the running sums. */
TALLY_INLINE void load_at_once(void *to, const void *from) {
  uint64_t word;
  memcpy(&word, from, sizeof word);
  __asm__("" : "+r"(word));
  memcpy(to, &word, sizeof word);
}

TALLY_INLINE void add_under_tap(Quad *sums, const Quad *centre, int32_t offset, bool subtracts) {
  const Quad *under = (const Quad *)((const char *)centre + offset);
  __asm__("" : "+r"(under)); /* an indexed address would cost Intel's cores a further step */
  TALLY_UNROLL
  for (int i = 0; i < RUN; i++)
    sums[i] = subtracts ? sums[i] - under[i] : sums[i] + under[i];
}

TALLY_INLINE void add_pass(const TallyConvolution *plan, const TallyTapPass *pass,
                           const Quad *centre, Quad *kept) {
  const TallyTapGroup *groups = plan->groups.items, *end = groups + pass->end_group;
  const int32_t *offset = plan->offsets + pass->first_tap;
  Quad sums[RUN], totals[RUN];
  TALLY_UNROLL
  for (int i = 0; i < RUN; i++) {
    sums[i] = (Quad){0};
    totals[i] = kept[i];
  }
  for (const TallyTapGroup *next = groups + pass->first_group; next < end; next++) {
    TallyTapGroup group;
    load_at_once(&group, next);
    for (const int32_t *paired = offset + 2 * (ptrdiff_t)group.pairs; offset < paired;
         offset += 2) {
      int32_t pair[2];
      load_at_once(pair, offset);
      add_under_tap(sums, centre, pair[0], false);
      add_under_tap(sums, centre, pair[1], true);
    }
    if (G_UNLIKELY(group.others != 0)) {
      for (int i = 0; i < group.others; i++)
        add_under_tap(sums, centre, *offset++, false);
      for (int i = 0; i > group.others; i--)
        add_under_tap(sums, centre, *offset++, true);
    }
    if (G_LIKELY(group.step == 1)) {
      TALLY_UNROLL
      for (int i = 0; i < RUN; i++)
        totals[i] += sums[i];
      continue;
    }
    TALLY_UNROLL
    for (int i = 0; i < RUN; i++) {
      Factor factor;
      split_factor(&factor, &sums[i]);
      add_product(&totals[i], &factor, group.step);
    }
  }
  TALLY_UNROLL
  for (int i = 0; i < RUN; i++)
    kept[i] = totals[i];
}

/* Going down, a run reads mostly what the run above it has just read. */
static __attribute__((noinline)) void convolve_strip(const TallyConvolution *plan, int plane,
                                                     const Quad *top, int rows,
                                                     Quad (*totals)[RUN]) {
  const TallyTapPass *passes = plan->passes.items;
  for (size_t pass = 0; pass < plan->passes.count; pass++)
    for (int y = 0; passes[pass].plane == plane && y < rows; y++)
      add_pass(plan, &passes[pass], top + (size_t)y * plan->pitch, totals[y]);
}

static void store_strip(const TallyConvolvedBlock *block, Quad (*totals)[RUN], int rows,
                        float *first) {
  const size_t channels = block->plan->channels, part = block->part_width * channels;
  const float unit = block->plan->unit;
  for (int y = 0; y < rows; y++, first += TALLY_BLOCK_PARTS * part)
    for (int x = 0; x < RUN; x++) {
      const Floats lights = quad_to_floats(&totals[y][x]) * unit;
      TALLY_UNROLL
      for (int lane = 0; lane < TALLY_BLOCK_PARTS; lane++)
        first[lane * part + x * channels] = lights[lane];
    }
}

static bool is_even(const float *levels, int rows) {
  for (int row = 0; row < rows; row++)
    if (levels[row] != levels[0])
      return false;
  return true;
}

/* Opaque alpha, and the dark, take no summing. */
static void convolve_channel(const TallyConvolvedBlock *block, TallyRect band, int channel,
                             float *lights) {
  const TallyConvolution *plan = block->plan;
  const int top = band.y - block->cells.y, reach = plan->reach, plane = channel % plan->planes;
  const size_t channels = plan->channels;
  const float *levels = block->levels + index_of_row(block, channel, top);
  if (is_even(levels, band.height + 2 * reach)) {
    const float light =
        tally_convolve_even(plan, plane, tally_round_wide(*levels * plan->scales[channel]));
    for (int i = 0; i < TALLY_BLOCK_PARTS * block->part_width * band.height; i++)
      lights[i * channels + channel] = light;
    return;
  }
  /* One band of a huge soft kernel can take many seconds. */
  for (int x = 0; x < block->part_width && !tally_team_has_stopped(block->team); x += RUN) {
    _Alignas(64) Quad totals[TALLY_CONVOLVED_ROWS][RUN] = {0};
    convolve_strip(plan, plane, running_sums_of(block, channel, top + reach) + x + reach + 1,
                   band.height, totals);
    store_strip(block, totals, band.height, lights + x * channels + channel);
  }
}

static void convolve_band(const TallyConvolvedBlock *block, TallyRect band, float *lights) {
  const size_t pitch = (size_t)TALLY_BLOCK_PARTS * block->part_width * block->plan->channels;
  for (int channel = 0; channel < block->plan->channels; channel++)
    convolve_channel(block, band, channel, lights);
  for (int y = 0; y < band.height && !tally_team_has_stopped(block->team); y++)
    block->steps->develop_row(block->context, (TallyRect){band.x, band.y + y, band.width, 1},
                              lights + y * pitch);
}
