/* Rounds that move a map's edges to the photograph's. In each, a cell takes the mean of those
 * around it that look like it and lie clear of any step. Shared by the CPU and the GPU. */
#pragma once

#include "common/depth/cells.h"

enum { TALLY_MOST_ROUNDS = 6, TALLY_TAP_REACH = 2 };

/* In place of NaN while refining, so that a weight of 0 cancels it. */
#define TALLY_UNKNOWN_VALUE (-8.0F)

typedef struct {
  int spacing;               /* of the taps, in cells */
  float luma, chroma, value; /* what a difference in each counts against a tap */
  float caution;             /* how far trust falls beside a step */
  float restoring;           /* the share of a coarse pixel's lost mean that is then put back */
  float hardening;           /* how far values are then pushed away from one half */
} TallyRound;

/* A coarse map's pixels, which lie over the cells as blocks of one value. */
typedef struct {
  int width, height;  /* 0 if there are none */
  float across, down; /* a pixel's size, in cells; at least 2 */
} TallyCoarseMap;

typedef struct {
  TallyRound rounds[TALLY_MOST_ROUNDS];
  int count;
  TallyCoarseMap coarse;
  bool of_subject; /* it refines the cells' subject, and leaves their values */
} TallyRefining;

/* One pass over a tile. The planes cover `pixels`, which here are cells too. */
typedef struct {
  TallyRound round;
  TallyCoarseMap coarse;
  bool of_subject;
  TallyRect cells, pixels, blocks;
  const TallyDepthCell *given;
  float *luma, *blue, *red, *side, *trust, *values, *next;
  float *block_values; /* covers `blocks`, the coarse pixels over the tile */
  TallyDepthCell *result;
} TallyRefiningWork;

typedef enum {
  TALLY_PASS_LOAD,
  TALLY_PASS_READ_BLOCKS,
  TALLY_PASS_SMOOTH_BLOCKS,
  TALLY_PASS_TRUST,
  TALLY_PASS_GATHER,
  TALLY_PASS_MEASURE_LOSS,
  TALLY_PASS_RESTORE,
  TALLY_PASS_STORE,
} TallyPass;

TALLY_INLINE bool tally_has_value(float value) {
  return value > TALLY_UNKNOWN_VALUE;
}

TALLY_INLINE void tally_load_cell(const TallyRefiningWork *work, size_t at) {
  const TallyDepthCell cell = work->given[at];
  const TallyShade shade = tally_shade_of_cell(cell);
  const float value = tally_is_known(cell.value) ? cell.value : TALLY_UNKNOWN_VALUE;
  work->luma[at] = shade.luma;
  work->blue[at] = shade.blue;
  work->red[at] = shade.red;
  work->side[at] = !work->of_subject && tally_is_on_subject(cell) ? 0.5F : 0;
  work->values[at] = work->of_subject ? (float)cell.subject / UINT8_MAX : value;
}

TALLY_INLINE void tally_store_cell(const TallyRefiningWork *work, int x, int y) {
  const size_t at = tally_rect_index(work->pixels, x, y);
  const float value = tally_clampf(work->values[at], 0, 1);
  TallyDepthCell cell = work->given[at];
  if (work->of_subject)
    cell.subject = (uint8_t)tally_round_positive(value * UINT8_MAX);
  else
    cell.value = value;
  work->result[tally_rect_index(work->cells, x, y)] = cell;
}

/* Along one axis: where a cell's centre lies among those of the coarse pixels. */
TALLY_INLINE float tally_block_place(int cell, float block_size, int blocks) {
  return tally_clampf(((float)cell + 0.5F) / block_size - 0.5F, 0, (float)(blocks - 1));
}

TALLY_INLINE float tally_between_blocks(const TallyRefiningWork *work, int x, int y) {
  const TallyCoarseMap *coarse = &work->coarse;
  const float across = tally_block_place(x, coarse->across, coarse->width),
              down = tally_block_place(y, coarse->down, coarse->height);
  const int column = (int)across, row = (int)down;
  const float *above = work->block_values + tally_rect_index(work->blocks, column, row),
              *below = above + (row + 1 < coarse->height ? work->blocks.width : 0);
  const int right = column + 1 < coarse->width;
  const float share = across - (float)column, top = above[0] + share * (above[right] - above[0]),
              bottom = below[0] + share * (below[right] - below[0]);
  return top + (down - (float)row) * (bottom - top);
}

/* The cell in a block's middle lies wholly inside it. */
TALLY_INLINE float tally_given_block(const TallyRefiningWork *work, int column, int row) {
  const int x = (int)(((float)column + 0.5F) * work->coarse.across),
            y = (int)(((float)row + 0.5F) * work->coarse.down);
  return work->given[tally_nearest_index(work->pixels, x, y)].value;
}

TALLY_INLINE float tally_overlap(int cell, float from, float to) {
  return tally_clampf(to, (float)cell, (float)(cell + 1)) -
         tally_clampf(from, (float)cell, (float)(cell + 1));
}

/* By how much a block's mean falls short of what was given. A small loss is mostly the map's noise,
 * and fades to nothing. */
TALLY_INLINE float tally_block_loss(const TallyRefiningWork *work, int column, int row) {
  const float noise = 0.04F;
  const float left = (float)column * work->coarse.across, right = left + work->coarse.across,
              top = (float)row * work->coarse.down, bottom = top + work->coarse.down;
  TallyWeightedSum total = {0, 0};
  for (int y = (int)top; (float)y < bottom; y++)
    for (int x = (int)left; (float)x < right; x++) {
      const float value = work->values[tally_nearest_index(work->pixels, x, y)];
      if (tally_has_value(value))
        total = tally_add_weighted(
            total, tally_overlap(x, left, right) * tally_overlap(y, top, bottom), value);
    }
  const float given = tally_given_block(work, column, row);
  if (!tally_is_known(given) || total.weight == 0)
    return 0;
  const float loss = given - total.sum / total.weight, square = loss * loss;
  return loss * (square / (square + noise * noise));
}

TALLY_INLINE float tally_trust_between(const TallyRound *round, float own, float left, float right,
                                       float above, float below) {
  const float step = round->caution * (fabsf(right - left) + fabsf(below - above));
  return (tally_has_value(own) ? 1.0F : 0.0F) / (1 + step * step);
}

TALLY_INLINE float tally_trust_at(const TallyRefiningWork *work, int x, int y) {
  const TallyRect rect = work->pixels;
  const float *values = work->values;
  const int reach = work->round.spacing;
  return tally_trust_between(&work->round, values[tally_rect_index(rect, x, y)],
                             values[tally_nearest_index(rect, x - reach, y)],
                             values[tally_nearest_index(rect, x + reach, y)],
                             values[tally_nearest_index(rect, x, y - reach)],
                             values[tally_nearest_index(rect, x, y + reach)]);
}

/* The taps are a square of 5 by 5 without its corners. */
TALLY_INLINE int tally_taps_beside(int row) {
  return abs(row) == TALLY_TAP_REACH ? TALLY_TAP_REACH - 1 : TALLY_TAP_REACH;
}

TALLY_INLINE TallyWeightedSum tally_add_tap(const TallyRefiningWork *work, TallyWeightedSum total,
                                            ptrdiff_t own, ptrdiff_t tap) {
  const TallyShade own_shade = {work->luma[own], work->blue[own], work->red[own]},
                   shade = {work->luma[tap], work->blue[tap], work->red[tap]};
  const float difference =
      tally_shade_difference(own_shade, shade, work->round.luma, work->round.chroma) +
      work->round.value * fabsf(work->values[own] - work->values[tap]) +
      fabsf(work->side[own] - work->side[tap]);
  return tally_add_weighted(total, tally_likeness(difference) * work->trust[tap],
                            work->values[tap]);
}

TALLY_INLINE float tally_gathered(const TallyRound *round, TallyWeightedSum total) {
  const float mean = total.sum / total.weight,
              hardened = tally_clampf(mean + round->hardening * (mean - 0.5F), 0, 1);
  return total.weight > 0 ? hardened : TALLY_UNKNOWN_VALUE;
}

TALLY_INLINE float tally_gather_at(const TallyRefiningWork *work, int x, int y) {
  const int spacing = work->round.spacing;
  const ptrdiff_t own = (ptrdiff_t)tally_rect_index(work->pixels, x, y);
  TallyWeightedSum total = {0, 0};
  for (int down = -TALLY_TAP_REACH; down <= TALLY_TAP_REACH; down++)
    for (int across = -tally_taps_beside(down); across <= tally_taps_beside(down); across++)
      total = tally_add_tap(
          work, total, own,
          (ptrdiff_t)tally_nearest_index(work->pixels, x + across * spacing, y + down * spacing));
  return tally_gathered(&work->round, total);
}

TALLY_INLINE TallyRect tally_pass_area(const TallyRefiningWork *work, TallyPass pass) {
  if (pass == TALLY_PASS_READ_BLOCKS || pass == TALLY_PASS_MEASURE_LOSS)
    return work->blocks;
  return pass == TALLY_PASS_STORE ? work->cells : work->pixels;
}

/* Does one place of the pass's area. */
TALLY_INLINE void tally_refine_at(const TallyRefiningWork *work, TallyPass pass, int x, int y) {
  const size_t at = tally_rect_index(tally_pass_area(work, pass), x, y);
  switch (pass) {
  case TALLY_PASS_LOAD:
    tally_load_cell(work, at);
    break;
  case TALLY_PASS_READ_BLOCKS:
    work->block_values[at] = tally_given_block(work, x, y);
    break;
  case TALLY_PASS_SMOOTH_BLOCKS: {
    const float smooth = tally_between_blocks(work, x, y);
    if (tally_is_known(smooth))
      work->values[at] = smooth;
    break;
  }
  case TALLY_PASS_TRUST:
    work->trust[at] = tally_trust_at(work, x, y);
    break;
  case TALLY_PASS_GATHER:
    work->next[at] = tally_gather_at(work, x, y);
    break;
  case TALLY_PASS_MEASURE_LOSS:
    work->block_values[at] = tally_block_loss(work, x, y);
    break;
  case TALLY_PASS_RESTORE:
    if (tally_has_value(work->values[at]))
      work->values[at] += work->round.restoring * tally_between_blocks(work, x, y);
    break;
  case TALLY_PASS_STORE:
    tally_store_cell(work, x, y);
    break;
  }
}
