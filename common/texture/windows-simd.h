/* The inner loops of `texture` on the CPU, compiled by common/simd.c for each instruction set. */
#pragma once

#include "common/texture/matching-simd.h"
#include "common/texture/usual-features.h"
#include "common/texture/windows-cpu.h"

enum { USUAL_RUN = 128 };

TALLY_INLINE void bin_run(TallyBinning binning, int tap, int levels, int no_bin,
                          const uint16_t *first, const uint16_t *second, size_t count,
                          uint16_t *restrict bins) {
  for (size_t i = 0; i < count; i++) {
    const int bin = tally_bin_of(binning, tap, levels, first[i], second[i]);
    bins[i] = (uint16_t)(tally_pair_is_valid(first[i], second[i]) ? bin : no_bin);
  }
}

/* The bin of the pair at each anchor, or `no_bin`. Anchors whose pair would leave the plane get a
 * meaningless bin that no window reads. */
static void bin_pairs(const TallyTextureBlock *block, const TallyPairSpan *span,
                      TallyBinning binning, int tap, int levels, int no_bin, uint16_t *bins) {
  const size_t first = (size_t)span->first_y * block->plane.width + span->first_x;
  const size_t second = (size_t)span->second_y * block->plane.width + span->second_x;
  const size_t count = tally_rect_area(block->plane) - MAX(first, second);
  const uint16_t *a = block->levels + first, *b = block->levels + second;
  if (binning == TALLY_BIN_CELL)
    bin_run(TALLY_BIN_CELL, 0, levels, no_bin, a, b, count, bins);
  else if (binning == TALLY_BIN_S)
    bin_run(TALLY_BIN_S, 0, levels, no_bin, a, b, count, bins);
  else if (binning == TALLY_BIN_D)
    bin_run(TALLY_BIN_D, 0, levels, no_bin, a, b, count, bins);
  else
    bin_run(TALLY_BIN_LEVEL, tap, levels, no_bin, a, b, count, bins);
}

static void bin_group(const TallyWindowPlan *plan, const TallyTextureBlock *block,
                      const TallyPairSpan *spans, TallyBinning binning, int taps, int no_bin) {
  for (int plane = 0; plane < plan->shape.group_size * taps; plane++)
    bin_pairs(block, &spans[plane / taps], binning, plane % taps, plan->layout.levels, no_bin,
              block->bins + plane * tally_rect_area(block->plane));
}

TALLY_INLINE void sum_along_row(const uint64_t *restrict columns, int span_width, int step,
                                int count, bool accumulate, uint64_t *restrict out) {
  uint64_t sum = 0;
  for (int x = 0; x < span_width; x++)
    sum += columns[x];
  out[0] = accumulate ? out[0] + sum : sum;
  for (int cell = 1; cell < count; cell++) {
    for (int i = 0; i < step; i++, columns++)
      sum += columns[span_width] - columns[0];
    out[cell] = accumulate ? out[cell] + sum : sum;
  }
}

/* Column sums slide down, and a window's sum slides along them: a fixed cost for any window. */
static __attribute__((noinline)) void slide_terms(const TallyTextureBlock *block,
                                                  const TallyPairSpan *span, const uint16_t *cells,
                                                  const uint64_t *terms, bool accumulate,
                                                  uint64_t *out) {
  const size_t pitch = block->plane.width;
  const int step = block->step, width = (block->pitch - 1) * step + span->width;
  uint64_t *restrict columns = block->columns;
  memset(columns, 0, pitch * sizeof *columns);
  for (int y = 0, top = 0; top < block->cells.height * step; top += step, out += block->pitch) {
    for (; y < top + span->height; y++) {
      const uint16_t *entering = cells + y * pitch;
      if (y < span->height) {
        for (int x = 0; x < width; x++)
          columns[x] += terms[entering[x]];
        continue;
      }
      const uint16_t *leaving = entering - span->height * pitch;
      TALLY_UNROLL_SOME
      for (int x = 0; x < width; x++)
        columns[x] += terms[entering[x]] - terms[leaving[x]];
    }
    if (step == 1 && !accumulate)
      sum_along_row(columns, span->width, 1, block->pitch, false, out);
    else
      sum_along_row(columns, span->width, step, block->pitch, accumulate, out);
  }
}

typedef uint64_t TwoWords __attribute__((vector_size(16), aligned(8), may_alias));

TALLY_INLINE TallyWord load_pairs(const TwoWords *from) {
  return tally_load_word((const uint64_t *)from);
}

TALLY_INLINE void store_apart(const TallyWord pairs[2], uint64_t *firsts, uint64_t *seconds) {
#ifdef __AVX2__
  const __m256i a = (__m256i)pairs[0], b = (__m256i)pairs[1];
  _mm256_storeu_si256((__m256i *)firsts,
                      _mm256_permute4x64_epi64(_mm256_unpacklo_epi64(a, b), 0xD8));
  _mm256_storeu_si256((__m256i *)seconds,
                      _mm256_permute4x64_epi64(_mm256_unpackhi_epi64(a, b), 0xD8));
#else
  for (int lane = 0; lane < TALLY_LANES; lane++) {
    firsts[lane] = pairs[lane][0];
    seconds[lane] = pairs[lane][1];
  }
#endif
}

/* The usual features have two words, which are summed together. A ring holds rows of their
 * summed-area table, and a window's sums come from its four corners. */
static __attribute__((noinline)) void slide_two_terms(const TallyTextureBlock *block,
                                                      const TallyPairSpan *span,
                                                      const TwoWords *terms, uint64_t *out,
                                                      size_t plane) {
  const size_t width = span->width, height = span->height, count = block->pitch;
  const size_t pitch = count + width;
  TwoWords *const ring = memset(block->columns, 0, pitch * sizeof(TwoWords));
  for (size_t y = 0; y < block->cells.height + height - 1; y++) {
    const uint16_t *bins = block->bins + y * block->plane.width;
    const TwoWords *above = ring + y % (height + 1) * pitch;
    TwoWords *bottom = ring + (y + 1) % (height + 1) * pitch, sum = bottom[0] = (TwoWords){0};
    TALLY_UNROLL_SOME
    for (size_t x = 1; x < pitch; x++) {
      sum += terms[bins[x - 1]];
      bottom[x] = above[x] + sum;
    }
    if (y + 1 < height)
      continue;
    const TwoWords *top = ring + (y + 2) % (height + 1) * pitch;
    for (size_t x = 0; x < count; x += TALLY_LANES) {
      TallyWord sums[2];
      TALLY_UNROLL
      for (size_t i = 0, at = x; i < 2; i++, at += TALLY_LANES / 2)
        sums[i] = load_pairs(bottom + at + width) - load_pairs(bottom + at) -
                  load_pairs(top + at + width) + load_pairs(top + at);
      store_apart(sums, out + x, out + plane + x);
    }
    out += count;
  }
}

typedef struct {
  uint32_t *counters, *reached;
  const uint64_t *increments;
  uint64_t totals[TALLY_BLOCK_COLUMNS];
} Histograms;

TALLY_INLINE void add_bin(Histograms *h, bool peaks, int column, size_t bin) {
  const size_t counter = h->counters[bin * TALLY_BLOCK_COLUMNS + column] += TALLY_COUNTER_STEP;
  if (!peaks)
    h->totals[column] += h->increments[counter];
  else if (h->reached[counter * TALLY_BLOCK_COLUMNS + column]++ == 0)
    h->totals[column] += tally_peak_increment((unsigned)counter);
}

TALLY_INLINE void remove_bin(Histograms *h, bool peaks, int column, size_t bin) {
  const size_t counter = h->counters[bin * TALLY_BLOCK_COLUMNS + column];
  h->counters[bin * TALLY_BLOCK_COLUMNS + column] = (uint32_t)counter - TALLY_COUNTER_STEP;
  if (!peaks)
    h->totals[column] -= h->increments[counter];
  else if (--h->reached[counter * TALLY_BLOCK_COLUMNS + column] == 0)
    h->totals[column] -= tally_peak_increment((unsigned)counter);
}

TALLY_INLINE void move_rows(Histograms *h, bool peaks, bool add, const uint16_t *bins, size_t pitch,
                            size_t step, int width, int first_row, int end_row) {
  for (int y = first_row; y < end_row; y++)
    for (const uint16_t *bin = bins + y * pitch, *end = bin + width; bin < end; bin++) {
      /* Read first, so that no load waits for an earlier store. */
      size_t four[TALLY_BLOCK_COLUMNS];
      TALLY_UNROLL
      for (int column = 0; column < TALLY_BLOCK_COLUMNS; column++)
        four[column] = bin[column * step];
      __asm__("" : "+r"(four[0]), "+r"(four[1]), "+r"(four[2]), "+r"(four[3]));
      TALLY_UNROLL
      for (int column = 0; column < TALLY_BLOCK_COLUMNS; column++)
        if (add)
          add_bin(h, peaks, column, four[column]);
        else
          remove_bin(h, peaks, column, four[column]);
      /* Keeps the totals scalar: gathering increments into a vector costs more than it saves. */
      __asm__("" : "+r"(h->totals[0]), "+r"(h->totals[2]));
    }
}

/* Slides the histograms of neighbouring columns down the block, and leaves them empty. */
TALLY_INLINE void slide_columns(Histograms h, bool peaks, int step, const TallyTextureBlock *block,
                                const TallyPairSpan *spans, int planes, int taps, int x,
                                uint64_t *out) {
  const size_t pitch = block->plane.width;
  const int rows = block->cells.height;
  for (int row = 0; row <= rows; row++) {
    const int top = row * step;
    const uint16_t *bins = block->bins + (size_t)x * step;
    for (int plane = 0; plane < planes; plane++, bins += tally_rect_area(block->plane)) {
      const TallyPairSpan *span = &spans[plane >> (taps - 1)];
      const int old_end = row == 0 ? 0 : top - step + span->height;
      if (row > 0)
        move_rows(&h, peaks, false, bins, pitch, step, span->width, top - step,
                  row == rows ? old_end : MIN(top, old_end));
      if (row < rows)
        move_rows(&h, peaks, true, bins, pitch, step, span->width, MAX(top, old_end),
                  top + span->height);
    }
    TALLY_UNROLL
    for (int column = 0; column < TALLY_BLOCK_COLUMNS; column++)
      if (row < rows)
        out[(size_t)row * block->pitch + x + column] = h.totals[column];
  }
}

static Histograms empty_histograms(const TallyHistogramPass *pass, uint32_t *counters) {
  const size_t bins = (size_t)pass->bins * TALLY_BLOCK_COLUMNS,
               limit = (size_t)pass->counter_limit * TALLY_BLOCK_COLUMNS;
  for (size_t i = 0; i < bins; i++)
    counters[i] = i < (size_t)pass->diagonal_bins * TALLY_BLOCK_COLUMNS
                      ? TALLY_EMPTY_DIAGONAL_COUNTER
                      : TALLY_EMPTY_COUNTER;
  /* Invalid pairs have a last bin, whose counters add nothing and never look newly reached. */
  for (int column = 0; column < TALLY_BLOCK_COLUMNS; column++)
    counters[bins + column] = pass->counter_limit;
  uint32_t *reached = counters + bins + TALLY_BLOCK_COLUMNS;
  for (size_t i = 0; !pass->increments && i < 2 * limit; i++)
    reached[i] = i >= limit;
  return (Histograms){counters, reached, pass->increments, {0}};
}

static __attribute__((noinline)) void slide_histograms(const TallyWindowPlan *plan,
                                                       const TallyTextureBlock *block,
                                                       const TallyHistogramPass *pass,
                                                       const TallyPairSpan *spans, uint64_t *out) {
  const Histograms empty = empty_histograms(pass, block->counters);
  const int step = block->step, planes = plan->shape.group_size * pass->taps;
  for (int x = 0; x < block->pitch; x += TALLY_BLOCK_COLUMNS) {
    if (!pass->increments)
      slide_columns(empty, true, step, block, spans, planes, 1, x, out);
    else if (step == 1 && planes == 1)
      slide_columns(empty, false, 1, block, spans, 1, 1, x, out);
    else
      slide_columns(empty, false, step, block, spans, planes, pass->taps, x, out);
  }
}

static void sum_group(const TallyWindowPlan *plan, const TallyTextureBlock *block, int group) {
  const TallyWindowShape *shape = &plan->shape;
  const TallyPairSpan *spans = &shape->spans[(size_t)group * shape->group_size];
  const size_t plane = (size_t)block->pitch * block->cells.height;
  const int cells = tally_cell_count(plan->layout.levels);
  uint64_t *words = block->words + plane * group * plan->layout.words;

  bin_group(plan, block, spans, TALLY_BIN_CELL, 1, cells);
  const bool paired = plan->paired_terms && plan->plain_words == 2 && spans->width > 0;
  if (paired)
    slide_two_terms(block, spans, (const TwoWords *)plan->paired_terms, words, plane);
  for (int word = 0; !paired && word < plan->plain_words; word++)
    for (int member = 0; member < shape->group_size; member++)
      slide_terms(block, &spans[member], block->bins + member * tally_rect_area(block->plane),
                  plan->terms + (size_t)word * (cells + 1), member > 0, words + word * plane);

  TallyBinning binned = TALLY_BIN_CELL;
  for (const TallyHistogramPass *pass = plan->passes; pass < plan->passes + plan->pass_count;
       pass++) {
    if (pass->binning != binned)
      bin_group(plan, block, spans, pass->binning, pass->taps, pass->bins);
    binned = pass->binning;
    if (tally_suits_matching(plan, pass) && spans->width > 0)
      match_histograms(&plan->layout, block, pass, spans, words + pass->word * plane);
    else
      slide_histograms(plan, block, pass, spans, words + pass->word * plane);
  }
}

/* As tally_describe_usual_window(), but a step at a time for a run of windows. One window's steps
 * wait for each other for longer than a processor can look ahead. If the windows are `full`, with
 * no invalid pair, the compiler takes what follows from their number out of the loops. */
TALLY_INLINE void describe_usual_run(const TallyWindowPlan *restrict plan, bool ranged, bool full,
                                     TallyWindowWords from, size_t count, float *restrict bands,
                                     size_t band_stride) {
  enum { LANES = TALLY_NARROW_LANES };
  const TallyWindowLayout *layout = &plan->layout;
  TallyUsualTotals totals[USUAL_RUN / LANES];
  TallyUsualGroup groups[USUAL_RUN / LANES];
  TallyInts sums[TALLY_SUMS];
  const size_t vectors = count / LANES;
  for (size_t i = 0; i < vectors; i++)
    tally_usual_start(ranged, &totals[i]);
  for (int group = 0; group < layout->groups; group++, from.words += layout->words * from.stride) {
    const TallyPairSpan *span = &plan->shape.spans[group];
    const TallyInts all_pairs = span->width * span->height + (TallyInts){0};
    for (size_t i = 0; i < vectors; i++) {
      tally_read_usual_sums(layout, (TallyWindowWords){from.words + i * LANES, from.stride}, sums);
      sums[TALLY_SUM_PAIRS] = full ? all_pairs : sums[TALLY_SUM_PAIRS];
      groups[i] = tally_usual_group(layout, sums);
    }
    for (size_t i = 0; i < vectors; i++) {
      tally_read_usual_sums(layout, (TallyWindowWords){from.words + i * LANES, from.stride}, sums);
      TallyUsualGroup own = groups[i];
      own.pairs = full ? all_pairs : own.pairs;
      own.divisor = full ? groups[0].divisor : own.divisor;
      tally_usual_add(layout, ranged, own, sums, &totals[i]);
    }
  }
  for (size_t i = 0; i < vectors; i++)
    tally_usual_finish(layout, ranged, &totals[i], bands + i * LANES, band_stride);
}

static __attribute__((noinline)) void describe_row(const TallyWindowPlan *restrict plan,
                                                   const TallyTextureBlock *block, bool all_valid,
                                                   int row, float *restrict bands,
                                                   size_t band_stride) {
  const TallyWindowLayout *layout = &plan->layout;
  const size_t plane = (size_t)block->pitch * block->cells.height;
  const uint64_t *words = block->words + (size_t)row * block->pitch;
  TallyReal running[2 * TALLY_MAX_FEATURES];
  for (int x = 0; x < block->pitch; x += layout->usual ? USUAL_RUN : TALLY_LANES) {
    const TallyWindowWords from = {words + x, plane};
    const size_t count = MIN(USUAL_RUN, block->pitch - x);
    if (!layout->usual)
      tally_describe_window(layout, from, (TallyWindowOutput){bands + x, band_stride, running, 1});
    else if (layout->combine == TALLY_COMBINE_RANGE)
      describe_usual_run(plan, true, false, from, count, bands + x, band_stride);
    else if (all_valid && plan->shape.group_size == 1)
      describe_usual_run(plan, false, true, from, count, bands + x, band_stride);
    else
      describe_usual_run(plan, false, false, from, count, bands + x, band_stride);
  }
}

static bool all_are_valid(const uint16_t *levels, size_t count) {
  uint16_t bits = 0;
  for (size_t i = 0; i < count; i++)
    bits |= levels[i];
  return !(bits & TALLY_NO_LEVEL);
}

static void write_block(const TallyWindowPlan *plan, const TallyTextureBlock *block,
                        const TallyTile *tile) {
  const TallyRect cells = block->cells;
  const int step = block->step;
  TallyLevelCounts *summary = tile->summary;
  uint32_t level_counts[TALLY_NO_LEVEL + 1] = {0};
  const bool all_valid = all_are_valid(block->levels, tally_rect_area(block->plane));
  /* A few bands go straight to the result, where waiting for memory overlaps the arithmetic. */
  const bool direct = plan->layout.usual && cells.width == block->pitch;
  const size_t band_stride = direct ? tile->band_stride : (size_t)block->pitch;
  for (int row = 0; row < cells.height; row++) {
    float *out = (float *)tile->result + tally_rect_index(tile->cells, cells.x, cells.y + row);
    float *bands = direct ? out : block->row;
    describe_row(plan, block, all_valid, row, bands, band_stride);
    const uint16_t *centres =
        block->levels + tally_rect_index(block->plane, cells.x * step, (cells.y + row) * step);
    TALLY_UNROLL_SOME
    for (size_t x = 0; x < (size_t)cells.width; x++)
      level_counts[centres[x * step]]++;
    for (size_t x = 0; !all_valid && x < (size_t)cells.width; x++)
      if (centres[x * step] == TALLY_NO_LEVEL)
        tally_blank_window(&plan->layout, bands + x, band_stride);
    for (size_t band = 0; !direct && band < (size_t)tally_window_bands(&plan->layout); band++)
      memcpy(out + band * tile->band_stride, block->row + band * block->pitch,
             cells.width * sizeof(float));
  }
  for (int level = 0; level < plan->layout.levels; level++)
    __atomic_fetch_add(&summary->counts[level], level_counts[level], __ATOMIC_RELAXED);
}

static void texture_block(void *context, int task, TallyWorker *worker) {
  const TallyTextureWork *work = context;
  TallyTextureBlock block;
  if (!tally_texture_block_init(&block, work, task, worker))
    return;
  for (int group = 0; group < work->plan->shape.groups; group++)
    sum_group(work->plan, &block, group);
  write_block(work->plan, &block, work->tile);
}
