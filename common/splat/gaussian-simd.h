/* The two passes of a Gaussian on the CPU, compiled by simd.c for each instruction set. Both treat
 * a row as plain samples, so that no lane idles whatever the number of channels, and both skip
 * what is dark. */
#pragma once

#include "common/base/arena.h"
#include "common/base/quads.h"
#include "common/splat/params.h"
#include "common/splat/rows-simd.h"

enum { STRIP_QUADS = TALLY_STRIP_SAMPLES / 4 };

/* With a weight that is not negative, neither half of a value needs any preparing. */
TALLY_INLINE void add_weighted(Quad *sum, const Quad *values, uint32_t weight) {
#ifdef __AVX2__
  const __m256i low = _mm256_set1_epi32((int32_t)weight), high = _mm256_slli_epi64(low, 32);
  *sum += (Quad)_mm256_mul_epu32((__m256i)*values, low) +
          (Quad)_mm256_mullo_epi32((__m256i)*values, high);
#else
  TALLY_UNROLL
  for (int i = 0; i < 4; i++)
    (*sum)[i] += (*values)[i] * weight;
#endif
}

/* Adds one strip's sums, from values that lie `stride` apart. Both sides share a multiplication. */
TALLY_INLINE void sum_strip(const TallyGaussian *gaussian, const int64_t *first, ptrdiff_t stride,
                            int64_t *result) {
  const int reach = gaussian->reach;
  const int64_t *last = first + 2 * stride * reach;
  Quad sums[STRIP_QUADS];
  TALLY_UNROLL
  for (int i = 0; i < STRIP_QUADS; i++) {
    sums[i] = ((const Quad *)result)[i];
    add_weighted(&sums[i], (const Quad *)(first + stride * reach) + i, gaussian->weights[reach]);
  }
  for (int tap = 0; tap < reach; tap++, first += stride, last -= stride) {
    TALLY_UNROLL
    for (int i = 0; i < STRIP_QUADS; i++) {
      const Quad pair = ((const Quad *)first)[i] + ((const Quad *)last)[i];
      add_weighted(&sums[i], &pair, gaussian->weights[tap]);
    }
  }
  TALLY_UNROLL
  for (int i = 0; i < STRIP_QUADS; i++)
    ((Quad *)result)[i] = sums[i];
}

/* The same down a column, from only some of its rows, which count from the first tap's at `top`. */
TALLY_INLINE void sum_lit_rows(const TallyGaussian *gaussian, const int64_t *strip, int top,
                               const int *rows, int count, int64_t *result) {
  Quad sums[STRIP_QUADS];
  TALLY_UNROLL
  for (int i = 0; i < STRIP_QUADS; i++)
    sums[i] = ((const Quad *)result)[i];
  for (const int *row = rows; row < rows + count; row++) {
    TALLY_UNROLL
    for (int i = 0; i < STRIP_QUADS; i++)
      add_weighted(&sums[i], (const Quad *)strip + (ptrdiff_t)*row * STRIP_QUADS + i,
                   gaussian->weights[*row - top]);
  }
  TALLY_UNROLL
  for (int i = 0; i < STRIP_QUADS; i++)
    ((Quad *)result)[i] = sums[i];
}

typedef struct {
  size_t strips; /* that hold it, with zeros behind */
  float *lights;
  int64_t *values;
  bool *own;       /* whether each of the frame's pixels has the Gaussian's size */
  int *lit_before; /* the strips with any light before each */
} SourceRow;

static size_t lay_out_row(SourceRow *row, int width, int channels, void *memory) {
  TallyArena arena = {memory, 0};
  row->strips = tally_strip_count(width, channels) + 1;
  row->lights = tally_arena_take(&arena, row->strips * TALLY_STRIP_SAMPLES, sizeof(float));
  row->values = tally_arena_take(&arena, row->strips * TALLY_STRIP_SAMPLES, sizeof(int64_t));
  row->own = tally_arena_take(&arena, width, sizeof(bool));
  row->lit_before = tally_arena_take(&arena, row->strips + 1, sizeof(int));
  return arena.used;
}

static bool mark_own_size(TallySplat plan, int size, const float *sizes, int count,
                          bool *restrict own) {
  int any = 0;
  for (int i = 0; i < count; i++)
    any |= own[i] = tally_splat_size(&plan, sizes[i]) == size;
  return any;
}

/* Fills in the lights. FALSE if no pixel has the Gaussian's size. */
static bool emit_own_size(const TallyGaussianWork *work, TallyRect rect, const SourceRow *row) {
  const TallySplat *plan = &work->plan->splat;
  const TallySplatFrame *frame = &work->frame;
  const size_t channels = tally_coding_bands(&plan->coding), count = rect.width * channels;
  const int left = MAX(rect.x, frame->pixels.x),
            inside = MIN(rect.x + rect.width, frame->pixels.x + frame->pixels.width) - left;
  if (frame->sizes &&
      !mark_own_size(*plan, work->gaussian->size,
                     frame->sizes + tally_nearest_index(frame->pixels, left, rect.y), inside,
                     row->own))
    return false;
  emit_row(plan, frame, rect, row->lights);
  memset(row->lights + count, 0, sizeof(float) * (row->strips * TALLY_STRIP_SAMPLES - count));
  for (int x = 0, first = 0; frame->sizes && x <= rect.width; x++)
    if (x == rect.width || row->own[tally_clamp(rect.x + x - left, 0, inside - 1)]) {
      if (first < x)
        memset(row->lights + first * channels, 0, sizeof(float) * (x - first) * channels);
      first = x + 1;
    }
  return true;
}

static void round_lights(const SourceRow *row, float scale) {
  row->lit_before[0] = 0;
  for (size_t strip = 0; strip < row->strips; strip++) {
    const float *lights = row->lights + strip * TALLY_STRIP_SAMPLES;
    Quad *values = (Quad *)row->values + strip * STRIP_QUADS;
    const bool lit = has_light(lights, TALLY_STRIP_SAMPLES);
    row->lit_before[strip + 1] = row->lit_before[strip] + lit;
    TALLY_UNROLL
    for (int i = 0; i < STRIP_QUADS; i++) {
      if (lit)
        round_to_quad(&values[i], ((const Floats *)lights)[i] * scale);
      else
        values[i] = (Quad){0};
    }
  }
}

static void sum_gaussian_row(void *context, int index, TallyWorker *worker) {
  const TallyGaussianWork *work = context;
  const TallyGaussian gaussian = *work->gaussian;
  const TallyRect around = tally_rect_grown(work->frame.cells, gaussian.reach);
  const int channels = tally_coding_bands(&work->plan->splat.coding);
  SourceRow row;
  void *scratch = tally_worker_scratch(worker, lay_out_row(&row, around.width, channels, NULL));
  if (!scratch)
    return;
  lay_out_row(&row, around.width, channels, scratch);
  if (!emit_own_size(work, (TallyRect){around.x, around.y + index, around.width, 1}, &row))
    return;
  round_lights(&row, gaussian.scale);
  const size_t window = tally_strip_count(2 * gaussian.reach, channels) + 1;
  for (size_t strip = 0; strip < tally_strip_count(work->frame.cells.width, channels); strip++) {
    if (row.lit_before[strip + window] == row.lit_before[strip])
      continue;
    const size_t at = strip * around.height + index;
    int64_t sums[TALLY_STRIP_SAMPLES] = {0};
    sum_strip(&gaussian, row.values + strip * TALLY_STRIP_SAMPLES, channels, sums);
    for (int i = 0; i < TALLY_STRIP_SAMPLES; i++)
      work->strips[at * TALLY_STRIP_SAMPLES + i] = tally_gaussian_rescale(sums[i]);
    work->lit[at] = true;
  }
}

/* Adds `height` rows of a strip's sums, which lie `pitch` apart, from its rows from `top` on. */
static void sum_down_strip(const TallyGaussianWork *work, size_t top, int height, int64_t *sums,
                           size_t pitch) {
  const TallyGaussian gaussian = *work->gaussian;
  const int taps = 2 * gaussian.reach + 1;
  const int64_t *strip = work->strips + top * TALLY_STRIP_SAMPLES;
  int rows[TALLY_GAUSSIAN_BLOCK + 2 * TALLY_MAX_REACH], count = 0;
  if (!memchr(work->lit + top, true, height + taps - 1))
    return;
  for (int row = 0; row < height + taps - 1; row++) {
    rows[count] = row;
    count += work->lit[top + row];
  }
  for (int y = 0, first = 0, end = 0; y < height; y++, sums += pitch) {
    while (first < count && rows[first] < y)
      first++;
    while (end < count && rows[end] < y + taps)
      end++;
    if (end - first == taps)
      sum_strip(&gaussian, strip + (ptrdiff_t)y * TALLY_STRIP_SAMPLES, TALLY_STRIP_SAMPLES, sums);
    else if (first < end)
      sum_lit_rows(&gaussian, strip, y, rows + first, end - first, sums);
  }
}

static void develop_sums(const TallyGaussianWork *work, TallyRect cells, const int64_t *sums) {
  const TallySplat *plan = &work->plan->splat;
  const int channels = tally_coding_bands(&plan->coding), count = cells.width * channels;
  const float unit = work->gaussian->unit, brightness = work->gaussian->brightness;
  Floats brightnesses = brightness - (Floats){0};
  for (int i = plan->coding.colours; plan->coding.alpha && i < 4; i += channels)
    brightnesses[i] = 1;
  for (int y = 0; y < cells.height; y++, sums += (ptrdiff_t)TALLY_GAUSSIAN_BLOCK * channels) {
    float lights[4 * TALLY_GAUSSIAN_BLOCK];
    for (int i = 0; i < count; i += 4)
      *(Floats *)(lights + i) = quad_to_floats((const Quad *)(sums + i)) * unit * brightnesses;
    develop_row(plan, &work->frame, (TallyRect){cells.x, cells.y + y, cells.width, 1}, lights);
  }
}

static void sum_gaussian_columns(void *context, int task, TallyWorker *worker) {
  const TallyGaussianWork *work = context;
  const TallySplat *plan = &work->plan->splat;
  const TallyRect tile = work->frame.cells,
                  cells = tally_block_of(tile, TALLY_GAUSSIAN_BLOCK, TALLY_GAUSSIAN_BLOCK, task);
  const int channels = tally_coding_bands(&plan->coding),
            rows = tile.height + 2 * work->gaussian->reach;
  const size_t pitch = (size_t)TALLY_GAUSSIAN_BLOCK * channels,
               count = pitch * TALLY_GAUSSIAN_BLOCK,
               first_strip = tally_strip_count(cells.x - tile.x, channels);
  int64_t *sums = work->totals ? work->totals + task * count
                               : tally_worker_scratch(worker, sizeof *sums * count);
  if (!sums)
    return;
  if (work->gaussian->size == 0)
    memset(sums, 0, sizeof *sums * pitch * cells.height);
  for (size_t strip = 0; strip < tally_strip_count(cells.width, channels); strip++)
    sum_down_strip(work, (first_strip + strip) * rows + (cells.y - tile.y), cells.height,
                   sums + strip * TALLY_STRIP_SAMPLES, pitch);
  if (work->gaussian->size == plan->sizes - 1)
    develop_sums(work, cells, sums);
}
