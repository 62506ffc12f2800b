#include "common/texture/pairs.h"

#include "common/texture/quantizer.h"

enum { TASK_PIXELS = 1 << 18, COPIES = 2 };

size_t tally_pair_counts(const TallyPairPlan *plan) {
  return (size_t)plan->regions * plan->offset_count * plan->quantizer.levels *
         plan->quantizer.levels;
}

TallyRect tally_pair_starts(const TallyTile *tile, TallyOffset offset) {
  const TallyRect pixels = tile->pixels;
  return tally_rect_intersect(tile->cells, (TallyRect){pixels.x - offset.dx, pixels.y - offset.dy,
                                                       pixels.width, pixels.height});
}

static size_t matrix_start(const TallyPairPlan *plan, int region, int offset) {
  return ((size_t)region * plan->offset_count + offset) * plan->quantizer.levels *
         plan->quantizer.levels;
}

static void count_plainly(const void *context, const TallyTile *tile) {
  const TallyPairPlan *plan = context;
  const TallyPixels pixels = tally_tile_pixels(tile);
  const uint16_t *regions = tile->inputs[2];
  uint32_t *counts = memset(tile->result, 0, tally_pair_counts(plan) * sizeof *counts);
  for (int i = 0; i < plan->offset_count; i++)
    for (int y = tile->cells.y; y < tile->cells.y + tile->cells.height; y++)
      for (int x = tile->cells.x; x < tile->cells.x + tile->cells.width; x++) {
        const int other_x = x + plan->offsets[i].dx, other_y = y + plan->offsets[i].dy;
        const int first = tally_level_at(&plan->quantizer, &pixels, x, y);
        const int second = tally_level_at(&plan->quantizer, &pixels, other_x, other_y);
        if (first == TALLY_NO_LEVEL || second == TALLY_NO_LEVEL)
          continue;
        const int region = regions ? regions[tally_rect_index(tile->pixels, x, y)] : 0;
        if (!regions || (region != TALLY_NO_REGION &&
                         region == regions[tally_rect_index(tile->pixels, other_x, other_y)]))
          counts[matrix_start(plan, region, i) + (size_t)first * plan->quantizer.levels + second]++;
      }
}

typedef struct {
  const TallyPairPlan *plan;
  const TallyTile *tile;
  uint16_t *levels;
  int task_rows;
} Work;

static TallyRect task_band(const Work *work, TallyRect rect, int band) {
  return tally_rect_intersect(
      rect, (TallyRect){rect.x, rect.y + band * work->task_rows, rect.width, work->task_rows});
}

static void quantize_band(void *context, int task, TallyWorker *worker G_GNUC_UNUSED) {
  const Work *work = context;
  const TallyPixels pixels = tally_tile_pixels(work->tile);
  const TallyRect band = task_band(work, pixels.rect, task);
  tally_quantize(&work->plan->quantizer, &pixels, band,
                 work->levels + tally_rect_index(pixels.rect, band.x, band.y));
}

/* Neighbouring pairs mostly hit the same cell, so they take turns at separate copies of the matrix.
 */
static void count_whole(const Work *work, TallyRect starts, ptrdiff_t reach, uint32_t *matrix,
                        TallyWorker *worker) {
  const size_t levels = work->plan->quantizer.levels, cells = levels * levels;
  const size_t size = (cells + 1) * COPIES * sizeof(uint32_t);
  uint32_t *copies = tally_worker_scratch(worker, size);
  if (!copies)
    return;
  memset(copies, 0, size);
  for (int y = starts.y; y < starts.y + starts.height; y++) {
    const uint16_t *row = work->levels + tally_rect_index(work->tile->pixels, starts.x, y);
    TALLY_UNROLL_SOME
    for (int x = 0; x < starts.width; x++) {
      const size_t first = row[x], second = row[x + reach];
      copies[((first | second) & TALLY_NO_LEVEL ? cells : first * levels + second) * COPIES +
             (x & (COPIES - 1))]++;
    }
  }
  for (size_t i = 0; i < cells * COPIES; i++)
    if (copies[i])
      __atomic_fetch_add(&matrix[i / COPIES], copies[i], __ATOMIC_RELAXED);
}

static void count_regions(const Work *work, TallyRect starts, ptrdiff_t reach, uint32_t *matrix) {
  const size_t region_stride = matrix_start(work->plan, 1, 0),
               levels = work->plan->quantizer.levels;
  for (int y = starts.y; y < starts.y + starts.height; y++) {
    const size_t start = tally_rect_index(work->tile->pixels, starts.x, y);
    const uint16_t *row = work->levels + start,
                   *regions = (const uint16_t *)work->tile->inputs[2] + start;
    for (int x = 0; x < starts.width; x++)
      if (regions[x] != TALLY_NO_REGION && regions[x] == regions[x + reach] &&
          !((row[x] | row[x + reach]) & TALLY_NO_LEVEL))
        __atomic_fetch_add(&matrix[regions[x] * region_stride + row[x] * levels + row[x + reach]],
                           1, __ATOMIC_RELAXED);
  }
}

static void count_band(void *context, int task, TallyWorker *worker) {
  const Work *work = context;
  const int index = task % work->plan->offset_count;
  const TallyOffset offset = work->plan->offsets[index];
  const TallyRect starts =
      task_band(work, tally_pair_starts(work->tile, offset), task / work->plan->offset_count);
  const ptrdiff_t reach = (ptrdiff_t)offset.dy * work->tile->pixels.width + offset.dx;
  uint32_t *matrix = (uint32_t *)work->tile->result + matrix_start(work->plan, 0, index);
  if (tally_rect_area(starts) == 0)
    return;
  if (work->tile->inputs[2])
    count_regions(work, starts, reach, matrix);
  else
    count_whole(work, starts, reach, matrix, worker);
}

static void count_in_parallel(const void *context, const TallyTile *tile, TallyTeam *team) {
  const TallyPairPlan *plan = context;
  uint16_t *levels = tally_team_scratch(team, sizeof *levels * tally_rect_area(tile->pixels));
  Work work = {plan, tile, levels, tally_divide_up(TASK_PIXELS, tile->pixels.width)};
  memset(tile->result, 0, tally_pair_counts(plan) * sizeof(uint32_t));
  tally_parallel_for(team, tally_divide_up(tile->pixels.height, work.task_rows), quantize_band,
                     &work);
  tally_parallel_for(team, tally_divide_up(tile->cells.height, work.task_rows) * plan->offset_count,
                     count_band, &work);
}

static gboolean add_counts(void *context, const TallyTile *tile, GError **error G_GNUC_UNUSED) {
  const TallyPairCollector *collector = context;
  const uint32_t *counts = tile->result;
  for (size_t i = 0, end = tally_pair_counts(collector->plan); i < end; i++)
    collector->totals[i] += counts[i];
  return TRUE;
}

TallyStage tally_pair_stage(TallyPairCollector *collector) {
  const TallyPairPlan *plan = collector->plan;
  const size_t levels = plan->quantizer.levels;
  int halo = 0;
  for (int i = 0; i < plan->offset_count; i++)
    halo = tally_max(halo, tally_max(ABS(plan->offsets[i].dx), ABS(plan->offsets[i].dy)));
  return (TallyStage){
      .name = "pairs",
      .plan = plan,
      .step = 1,
      .halo = halo,
      .result = {tally_pair_counts(plan) * sizeof(uint32_t), 0, 0},
      .device_scratch = {0, 0, sizeof(uint16_t)},
      .cpu_scratch = {0, 0, sizeof(uint16_t)},
      .worker_scratch = (levels * levels + 1) * COPIES * sizeof(uint32_t),
      .cpu_nanoseconds_per_cell = 1 + plan->offset_count,
      .reference = count_plainly,
      .tuned = count_in_parallel,
      .collect = add_counts,
      .collector = collector,
  };
}
