/* The inner loops that make maps, compiled once for each instruction set. Each adds up its terms in
 * the order of the shared formula, for many cells at once. */
#include "common/engine/simd.h"

#include "common/depth/averaging.h"
#include "common/depth/enlarging.h"
#include "common/depth/loops.h"
#include "common/depth/spreading.h"

enum { RUN = 128 }; /* cells whose sums stay in the nearest cache */

/* The usual photograph, as constants that spare the loops their questions. */
static const TallyGuide rgb_bytes = {TALLY_U8, 3, 0, 1, 2, false};

static bool is_rgb_bytes(const TallyGuide *guide) {
  return tally_guide_is_bytes(guide) && guide->bands == 3 && guide->red == 0 && guide->green == 1 &&
         guide->blue == 2;
}

TALLY_INLINE void average_cells(TallyAveragingWork work, TallyGuide guide, int row) {
  work.plan.guide = guide;
  for (int x = work.cells.x; x < work.cells.x + work.cells.width; x++)
    tally_average_cell(&work, x, work.cells.y + row);
}

static void average(void *context, int row, TallyWorker *worker G_GNUC_UNUSED) {
  const TallyAveragingWork *work = context;
  if (is_rgb_bytes(&work->plan.guide))
    average_cells(*work, rgb_bytes, row);
  else
    average_cells(*work, work->plan.guide, row);
}

TALLY_INLINE void refine_plainly(TallyRefiningWork work, TallyPass pass, int from, int to, int y) {
  for (int x = from; x < to; x++)
    tally_refine_at(&work, pass, x, y);
}

static __attribute__((noinline)) void trust_run(TallyRound round, const float *row,
                                                const float *above, const float *below, int count,
                                                float *restrict trust) {
  const float *left = row - round.spacing, *right = row + round.spacing;
  for (int i = 0; i < count; i++)
    trust[i] = tally_trust_between(&round, row[i], left[i], right[i], above[i], below[i]);
}

static void trust_inside(const TallyRefiningWork *work, int x, int y, int count) {
  const TallyRect rect = work->pixels;
  const size_t own = tally_rect_index(rect, x, y);
  trust_run(work->round, work->values + own,
            work->values + tally_nearest_index(rect, x, y - work->round.spacing),
            work->values + tally_nearest_index(rect, x, y + work->round.spacing), count,
            work->trust + own);
}

static __attribute__((noinline)) void add_taps(const TallyRefiningWork *shared, ptrdiff_t own,
                                               ptrdiff_t tap, ptrdiff_t count,
                                               float *restrict weights, float *restrict sums) {
  const TallyRefiningWork work = *shared;
  for (ptrdiff_t i = 0; i < count; i++) {
    const TallyWeightedSum total =
        tally_add_tap(&work, (TallyWeightedSum){weights[i], sums[i]}, own + i, tap + i);
    weights[i] = total.weight;
    sums[i] = total.sum;
  }
}

static void gather_inside(const TallyRefiningWork *work, int x, int y, int count) {
  const TallyRound round = work->round;
  const ptrdiff_t own = (ptrdiff_t)tally_rect_index(work->pixels, x, y);
  float weights[RUN] = {0}, sums[RUN] = {0};
  for (int down = -TALLY_TAP_REACH; down <= TALLY_TAP_REACH; down++)
    for (int across = -tally_taps_beside(down); across <= tally_taps_beside(down); across++)
      add_taps(work, own,
               (ptrdiff_t)tally_nearest_index(work->pixels, x + across * round.spacing,
                                              y + down * round.spacing),
               count, weights, sums);
  float *next = work->next + own;
  for (int i = 0; i < count; i++)
    next[i] = tally_gathered(&round, (TallyWeightedSum){weights[i], sums[i]});
}

/* Only the cells whose taps would pass the row's ends are done one by one. */
TALLY_INLINE void refine_in_runs(const TallyRefiningWork *work, TallyPass pass, int y,
                                 void (*inside)(const TallyRefiningWork *, int, int, int)) {
  const int margin = TALLY_TAP_REACH * work->round.spacing, left = work->pixels.x,
            right = left + work->pixels.width;
  const int from = MIN(left + margin, right), to = MAX(right - margin, from);
  refine_plainly(*work, pass, left, from, y);
  for (int x = from; x < to; x += RUN)
    inside(work, x, y, MIN(RUN, to - x));
  refine_plainly(*work, pass, to, right, y);
}

static void refine(void *context, int row, TallyWorker *worker G_GNUC_UNUSED) {
  const TallyRefiningWork *work = ((const TallyRefiningPass *)context)->work;
  const TallyPass pass = ((const TallyRefiningPass *)context)->pass;
  const TallyRect area = tally_pass_area(work, pass);
  const int y = area.y + row, end = area.x + area.width;
  if (pass == TALLY_PASS_TRUST)
    refine_in_runs(work, TALLY_PASS_TRUST, y, trust_inside);
  else if (pass == TALLY_PASS_GATHER)
    refine_in_runs(work, TALLY_PASS_GATHER, y, gather_inside);
  else if (pass == TALLY_PASS_RESTORE)
    refine_plainly(*work, TALLY_PASS_RESTORE, area.x, end, y);
  else if (pass == TALLY_PASS_LOAD)
    refine_plainly(*work, TALLY_PASS_LOAD, area.x, end, y);
  else
    refine_plainly(*work, pass, area.x, end, y);
}

/* Cells or pixels, a plane for each of their parts. */
typedef struct {
  float luma[RUN + 2], blue[RUN + 2], red[RUN + 2], value[RUN + 2];
} Planes;

TALLY_INLINE void put_shade(Planes *planes, int i, TallyShade shade) {
  planes->luma[i] = shade.luma;
  planes->blue[i] = shade.blue;
  planes->red[i] = shade.red;
}

TALLY_INLINE TallyShade shade_at(const Planes *planes, int i) {
  return (TallyShade){planes->luma[i], planes->blue[i], planes->red[i]};
}

static void spread_run(const TallySpreadingWork *work, int x, int y, int count) {
  const TallySpreading plan = work->plan;
  const size_t first = tally_rect_index(work->cells, x, y);
  Planes own;
  float sides[RUN], sums[TALLY_PLANE_SUMS * RUN] = {0};
  bool all_painted = true;
  for (int i = 0; i < count; i++) {
    put_shade(&own, i, tally_shade_of_cell(work->given[first + i]));
    sides[i] = tally_is_on_subject(work->given[first + i]);
    all_painted &= tally_is_known(work->given[first + i].value);
  }
  for (int k = 0; !all_painted && k < plan.count; k++) {
    const TallySeed seed = plan.seeds[k];
    for (int i = 0; i < count; i++)
      tally_add_seed(sums + i, RUN, plan.per_cell,
                     (TallySeed){(float)(x + i), (float)y, shade_at(&own, i), sides[i], 0, 0},
                     seed);
  }
  for (int i = 0; i < count; i++)
    work->result[first + i] = tally_spread_into(&plan, work->given[first + i], sums + i, RUN);
}

static void spread(void *context, int row, TallyWorker *worker G_GNUC_UNUSED) {
  const TallySpreadingWork *work = context;
  const TallyRect cells = work->cells;
  for (int x = 0; x < cells.width; x += RUN)
    spread_run(work, cells.x + x, cells.y + row, MIN(RUN, cells.width - x));
}

/* One pixel of each of `count` cells. `around` starts a cell before the first of them. */
static __attribute__((noinline)) void enlarge_planes(const Planes *restrict around, int skipped,
                                                     const float *restrict nearness, int count,
                                                     Planes *restrict pixels) {
  for (int i = 0; i < count; i++) {
    TallyWeightedSum total = {0, 0};
    TALLY_UNROLL
    for (int tap = 0; tap < 9; tap++) {
      const Planes *row = &around[tap / 3];
      const int cell = skipped + i + tap % 3;
      total = tally_add_cell(total, shade_at(pixels, i), nearness[tap], shade_at(row, cell),
                             row->value[cell]);
    }
    pixels->value[i] = total.sum / total.weight;
  }
}

TALLY_INLINE void load_pixels(TallyGuide guide, const void *image, size_t first, size_t stride,
                              int count, Planes *pixels) {
  for (int i = 0; i < count; i++)
    put_shade(pixels, i, tally_shade_of_pixel(&guide, image, first + i * stride));
}

/* The pixels x,y and on that have the same place in their cells, and so the same weights. */
static void enlarge_phase(TallyEnlargingWork work, const Planes *around, int skipped, int x, int y,
                          int count) {
  const int size = work.plan.cell_size;
  const size_t first = tally_rect_index(work.pixels, x, y);
  float nearness[9];
  for (int tap = 0; tap < 9; tap++)
    nearness[tap] = tally_cell_nearness(x % size, size, tap % 3 - 1) *
                    tally_cell_nearness(y % size, size, tap / 3 - 1);
  Planes pixels;
  if (is_rgb_bytes(&work.plan.guide))
    load_pixels(rgb_bytes, work.image, first, size, count, &pixels);
  else
    load_pixels(work.plan.guide, work.image, first, size, count, &pixels);
  enlarge_planes(around, skipped, nearness, count, &pixels);
  for (int i = 0; i < count; i++)
    tally_store_enlarged(&work, first + (size_t)i * size, pixels.value[i]);
}

static void enlarge_run(const TallyEnlargingWork *work, int column, int row) {
  const TallyEnlarging *plan = &work->plan;
  const int size = plan->cell_size;
  const TallyRect pixels =
      tally_rect_intersect((TallyRect){column * size, row * size, RUN * size, size}, work->pixels);
  const int right = pixels.x + pixels.width;
  Planes around[3];
  for (int down = 0; down < 3; down++)
    for (int i = 0; i < tally_divide_up(right, size) - column + 2; i++) {
      const TallyDepthCell cell =
          plan->cells[tally_nearest_index(plan->held, column + i - 1, row + down - 1)];
      put_shade(&around[down], i, tally_shade_of_cell(cell));
      around[down].value[i] = cell.value;
    }
  for (int y = pixels.y; y < pixels.y + pixels.height; y++)
    for (int x = pixels.x; x < MIN(pixels.x + size, right); x++)
      enlarge_phase(*work, around, x / size - column, x, y, tally_divide_up(right - x, size));
}

static void enlarge(void *context, int task, TallyWorker *worker G_GNUC_UNUSED) {
  const TallyEnlargingWork work = *(const TallyEnlargingWork *)context;
  const int size = work.plan.cell_size, row = work.pixels.y / size + task,
            right = work.pixels.x + work.pixels.width;
  if (size == 1)
    for (int x = work.pixels.x; x < right; x++)
      tally_enlarge_at(&work, x, row);
  else
    for (int column = work.pixels.x / size; column * size < right; column += RUN)
      enlarge_run(&work, column, row);
}

const TallyDepthLoops TALLY_THESE_LOOPS(tally_depth_baseline, tally_depth_avx2) = {average, refine,
                                                                                   spread, enlarge};
