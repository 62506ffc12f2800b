/* A small kernel's inner loops, compiled by simd.c for each instruction set. A task goes down its
 * block with a ring of rows, which it treats as plain samples. */
#pragma once

#include "common/base/arena.h"
#include "common/splat/rows-simd.h"

enum {
  DIRECT_VECTORS = 12, /* of sums, which stay in registers */
  DIRECT_SAMPLES = DIRECT_VECTORS * TALLY_LANES,
  FLOATS_PER_CACHE_LINE = 16,
};

G_STATIC_ASSERT(TALLY_DIRECT_COLUMNS % DIRECT_SAMPLES == 0);

typedef struct {
  size_t pitch; /* in samples */
  float *lights, *scales;
  double *ring;
} DirectRows;

static size_t lay_out_direct(DirectRows *rows, int reach, int channels, void *memory) {
  TallyArena arena = {memory, 0};
  rows->pitch = tally_round_up((size_t)(TALLY_DIRECT_COLUMNS + 2 * reach) * channels, 8);
  rows->lights = tally_arena_take(&arena, rows->pitch, sizeof(float));
  rows->scales = tally_arena_take(&arena, rows->pitch, sizeof(float));
  rows->ring = tally_arena_take(&arena, (2 * reach + 1) * rows->pitch, sizeof(double));
  return arena.used;
}

/* The integers that stamping would add. Returns the brightest light, of either sign. */
static float round_to_doubles(const float *lights, const float *scales, size_t count,
                              double *restrict values) {
  int32_t most = 0;
  TALLY_UNROLL_SOME
  for (size_t i = 0; i < count; i++) {
    most = tally_max(most, (int32_t)tally_bits_of_float(fabsf(lights[i])));
    values[i] = rintf(lights[i] * scales[i]);
  }
  return tally_float_of_bits(most);
}

TALLY_INLINE void convolve_run(const TallyDirect *direct, const double *const *window, size_t first,
                               float *lights) {
  typedef double Doubles __attribute__((vector_size(8 * TALLY_LANES), aligned(8)));
  typedef float Narrow __attribute__((vector_size(4 * TALLY_LANES), aligned(4)));
  Doubles sums[DIRECT_VECTORS];
  TALLY_UNROLL
  for (int i = 0; i < DIRECT_VECTORS; i++)
    sums[i] = (Doubles){0};
  for (const TallyDirectTap *tap = direct->taps; tap < direct->taps + direct->count; tap++) {
    const Doubles *values = (const Doubles *)(window[tap->row] + tap->sample + first),
                  *weights = (const Doubles *)tap->weights;
    TALLY_UNROLL
    for (int i = 0; i < DIRECT_VECTORS; i++)
      sums[i] += values[i] * weights[i % (TALLY_DIRECT_PERIOD / TALLY_LANES)];
  }
  TALLY_UNROLL
  for (int i = 0; i < DIRECT_VECTORS; i++)
    ((Narrow *)(lights + first))[i] = __builtin_convertvector(sums[i], Narrow);
}

/* A block's rows are too short for the processor to see them coming, so the next pixels are asked
 * for meanwhile. */
static void convolve_row(const TallyDirectWork *work, const double *const *window, TallyRect row,
                         float *lights) {
  const TallySplatFrame *frame = &work->frame;
  const TallyCoding *coding = &work->plan->splat.coding;
  const size_t channels = tally_coding_bands(coding), size = tally_type_size(coding->type),
               next = tally_nearest_index(frame->pixels, row.x,
                                          row.y + work->plan->table.stamping.reach + 1);
  const char *input = (const char *)frame->image + next * channels * size,
             *output = (const char *)frame->result +
                       tally_rect_index(frame->cells, row.x, row.y) * channels * size;
  for (size_t first = 0; first < row.width * channels; first += DIRECT_SAMPLES) {
    TALLY_UNROLL
    for (size_t sample = 0; sample < DIRECT_SAMPLES; sample += FLOATS_PER_CACHE_LINE) {
      __builtin_prefetch(input + (first + sample) * size);
      __builtin_prefetch(output + (first + sample) * size, 1);
    }
    convolve_run(&work->plan->direct, window, first, lights);
  }
}

static void convolve_directly(void *context, int task, TallyWorker *worker) {
  TallyDirectWork *work = context;
  const TallySplat *plan = &work->plan->splat;
  const TallyDirect *direct = &work->plan->direct;
  const int reach = work->plan->table.stamping.reach, side = 2 * reach + 1,
            channels = tally_coding_bands(&plan->coding);
  const TallyRect cells = tally_block_of(work->frame.cells, TALLY_DIRECT_COLUMNS, TALLY_DIRECT_ROWS,
                                         task),
                  around = tally_rect_grown(cells, reach);
  DirectRows rows;
  const size_t size = lay_out_direct(&rows, reach, channels, NULL);
  void *scratch = tally_worker_scratch(worker, size);
  if (!scratch || g_atomic_int_get(&work->too_bright))
    return;
  lay_out_direct(&rows, reach, channels, memset(scratch, 0, size));
  for (size_t i = 0; i < rows.pitch; i++)
    rows.scales[i] = i < (size_t)channels ? direct->scales[i] : rows.scales[i - channels];
  for (int y = 0; y < around.height; y++) {
    emit_row(plan, &work->frame, (TallyRect){around.x, around.y + y, around.width, 1}, rows.lights);
    if (round_to_doubles(rows.lights, rows.scales, (size_t)around.width * channels,
                         rows.ring + y % side * rows.pitch) > direct->brightest) {
      g_atomic_int_set(&work->too_bright, TRUE);
      return;
    }
    if (y < 2 * reach)
      continue;
    const double *window[2 * TALLY_DIRECT_REACH + 1];
    for (int i = 0; i < side; i++)
      window[i] = rows.ring + (y + 1 + i) % side * rows.pitch;
    const TallyRect row = {cells.x, cells.y + y - 2 * reach, cells.width, 1};
    convolve_row(work, window, row, rows.lights);
    develop_row(plan, &work->frame, row, rows.lights);
  }
}
