#include "common/texture/pairs.h"

#include "common/texture/quantizer.h"

enum {
  TASK_PIXELS = 1 << 18,
  COPIES = 4,              /* of a matrix: as many as there are levels in a word */
  PAIRS_WORTH_A_CELL = 16, /* for each cell, from which all of the copies pay */
};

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
        if (first == TALLY_NO_LEVEL || second == TALLY_NO_LEVEL ||
            !tally_stays_in_slice(y, plan->dy_in_slice[i], plan->slice_rows))
          continue;
        const int region = regions ? regions[tally_rect_index(tile->pixels, x, y)] : 0;
        if (!regions || (region != TALLY_NO_REGION &&
                         region == regions[tally_rect_index(tile->pixels, other_x, other_y)]))
          counts[matrix_start(plan, region, i) + (size_t)first * plan->quantizer.levels + second]++;
      }
}

/* The part of a row that the mask may keep. A word of invalid levels follows, if there is room. */
typedef struct {
  int left, right;
  int row_in_slice; /* which would cost a division for every offset */
} Span;

typedef struct {
  const TallyPairPlan *plan;
  const TallyTile *tile;
  Span *spans;
  uint16_t *levels; /* only in spans. An invalid pixel has one past the last, and needs no test */
  int task_rows;
} Work;

static TallyRect task_band(const Work *work, TallyRect rect, int band) {
  return tally_rect_intersect(
      rect, (TallyRect){rect.x, rect.y + band * work->task_rows, rect.width, work->task_rows});
}

static Span kept_span(const uint8_t *mask, int width) {
  static const uint8_t blank[sizeof(uint64_t)];
  const int word = sizeof blank;
  int left = 0, right = width;
  while (left + word <= right && memcmp(mask + left, blank, word) == 0)
    left += word;
  while (left < right && !mask[left])
    left++;
  while (left + word <= right && memcmp(mask + right - word, blank, word) == 0)
    right -= word;
  while (left < right && !mask[right - 1])
    right--;
  return (Span){.left = left, .right = right};
}

static void quantize_band(void *context, int task, TallyWorker *worker G_GNUC_UNUSED) {
  const Work *work = context;
  const TallyPixels pixels = tally_tile_pixels(work->tile);
  const TallyRect band = task_band(work, pixels.rect, task);
  const uint16_t invalid = (uint16_t)work->plan->quantizer.levels;
  for (int y = band.y; y < band.y + band.height; y++) {
    const size_t start = tally_rect_index(pixels.rect, band.x, y);
    const Span kept =
        pixels.mask ? kept_span(pixels.mask + start, band.width) : (Span){.right = band.width};
    const int left = kept.left, right = kept.right;
    /* A row without holes needs no mask, and so takes the quickest loop. */
    TallyPixels from = pixels;
    if (from.mask && !memchr(from.mask + start + left, 0, right - left))
      from.mask = NULL;
    tally_quantize_run(
        &work->plan->quantizer, &from,
        &(TallyLevelRun){start + left, right - left, invalid, work->levels + start + left});
    for (int x = right; x < MIN(right + COPIES, band.width); x++)
      work->levels[start + x] = invalid;
    work->spans[y - pixels.rect.y] =
        (Span){band.x + left, band.x + right, y % work->plan->slice_rows};
  }
}

/* One offset's pairs in a band. It is passed by value, since counts could alias what it copies. */
typedef struct {
  TallyRect starts, pixels;
  TallyOffset offset;
  int dy_in_slice, slice_rows;
  const Span *spans;
} Walk;

/* The pairs of one row. */
typedef struct {
  size_t first, second; /* where their pixels begin in the tile */
  int count;
} Pairs;

TALLY_INLINE Pairs pairs_of_row(Walk walk, int y) {
  const TallyOffset offset = walk.offset;
  const Span own = walk.spans[y - walk.pixels.y], other = walk.spans[y + offset.dy - walk.pixels.y];
  const int left = tally_max(walk.starts.x, tally_max(own.left, other.left - offset.dx));
  const int count = tally_min(own.right, other.right - offset.dx) - left,
            room = walk.starts.x + walk.starts.width - left;
  const int other_row = own.row_in_slice + walk.dy_in_slice;
  if (tally_min(count, room) <= 0 || other_row < 0 || other_row >= walk.slice_rows)
    return (Pairs){0, 0, 0};
  /* Whole words are the quickest to count. */
  return (Pairs){tally_rect_index(walk.pixels, left, y),
                 tally_rect_index(walk.pixels, left + offset.dx, y + offset.dy),
                 tally_min((int)tally_round_up(count, COPIES), room)};
}

static size_t copy_size(size_t levels) {
  return (levels + 1) * (levels + 1) * sizeof(uint32_t);
}

TALLY_INLINE void count_row(const uint16_t *first, const uint16_t *second, size_t count,
                            size_t side, uint32_t *const copies[COPIES]) {
  size_t x = 0;
  /* While a cell's number fits in 16 bits, one multiplication gives four of them. */
  for (; side * side <= UINT16_MAX && x + COPIES <= count; x += COPIES) {
    uint64_t firsts, seconds;
    memcpy(&firsts, first + x, sizeof firsts);
    memcpy(&seconds, second + x, sizeof seconds);
    const uint64_t cells = firsts * side + seconds;
    TALLY_UNROLL
    for (int i = 0; i < COPIES; i++)
      copies[i][(uint16_t)(cells >> 16 * i)]++;
  }
  for (; x < count; x++)
    copies[x % COPIES][first[x] * side + second[x]]++;
}

/* In blocks, which the compiler makes vectors of. */
static void add_cells(uint32_t *restrict sums, const uint32_t *restrict counts, size_t cells) {
  enum { BLOCK = 4 };
  size_t at = 0;
  for (; at + BLOCK <= cells; at += BLOCK)
    for (size_t i = 0; i < BLOCK; i++)
      sums[at + i] += counts[at + i];
  for (; at < cells; at++)
    sums[at] += counts[at];
}

static void add_cells_atomically(uint32_t *sums, const uint32_t *counts, size_t cells) {
  for (size_t i = 0; i < cells; i++)
    if (counts[i])
      __atomic_fetch_add(&sums[i], counts[i], __ATOMIC_RELAXED);
}

/* Neighbouring pairs mostly hit the same cell, so they take turns at separate copies of the matrix:
 * at half as many, where clearing and adding the others would cost more than it saves. */
static void count_whole(const Work *work, Walk walk, uint32_t *matrix, TallyWorker *worker) {
  const size_t levels = work->plan->quantizer.levels, side = levels + 1, cells = side * side;
  const size_t used =
      tally_rect_area(walk.starts) > PAIRS_WORTH_A_CELL * cells ? COPIES : COPIES / 2;
  uint32_t *sums = tally_worker_scratch(worker, COPIES * copy_size(levels)), *copies[COPIES];
  if (!sums)
    return;
  memset(sums, 0, used * copy_size(levels));
  for (size_t i = 0; i < COPIES; i++)
    copies[i] = sums + i % used * cells;
  for (int y = walk.starts.y; y < walk.starts.y + walk.starts.height; y++) {
    const Pairs pairs = pairs_of_row(walk, y);
    count_row(work->levels + pairs.first, work->levels + pairs.second, pairs.count, side, copies);
  }
  for (size_t i = 1; i < used; i++)
    add_cells(sums, copies[i], cells);
  for (size_t i = 0; i < levels; i++)
    if (worker->team->threads == 1)
      add_cells(matrix + i * levels, sums + i * side, levels);
    else
      add_cells_atomically(matrix + i * levels, sums + i * side, levels);
}

static void add_region_pairs(const Work *work, Walk walk, uint32_t *matrix, size_t region_stride) {
  const size_t levels = work->plan->quantizer.levels;
  const uint16_t *regions = work->tile->inputs[2];
  for (int y = walk.starts.y; y < walk.starts.y + walk.starts.height; y++) {
    const Pairs pairs = pairs_of_row(walk, y);
    for (int x = 0; x < pairs.count; x++) {
      const size_t region = regions[pairs.first + x], first = work->levels[pairs.first + x],
                   second = work->levels[pairs.second + x];
      if (region == TALLY_NO_REGION || region != regions[pairs.second + x] || first >= levels ||
          second >= levels)
        continue;
      matrix[region * region_stride + first * levels + second]++;
    }
  }
}

static size_t cells_per_offset(const TallyPairPlan *plan) {
  return tally_pair_counts(plan) / plan->offset_count;
}

/* Threads would queue at the cells of a large region, so each counts in a copy. */
static void count_regions(const Work *work, Walk walk, uint32_t *matrix, TallyWorker *worker) {
  const TallyPairPlan *plan = work->plan;
  const size_t region_stride = matrix_start(plan, 1, 0), each = matrix_start(plan, 0, 1);
  if (worker->team->threads == 1) {
    add_region_pairs(work, walk, matrix, region_stride);
    return;
  }
  uint32_t *own = tally_worker_scratch(worker, sizeof *own * cells_per_offset(plan));
  if (!own)
    return;
  memset(own, 0, sizeof *own * cells_per_offset(plan));
  add_region_pairs(work, walk, own, each);
  for (int region = 0; region < plan->regions; region++)
    add_cells_atomically(matrix + region * region_stride, own + region * each, each);
}

static void count_band(void *context, int task, TallyWorker *worker) {
  const Work *work = context;
  const int index = task % work->plan->offset_count;
  const TallyRect starts =
      task_band(work, tally_pair_starts(work->tile, work->plan->offsets[index]),
                task / work->plan->offset_count);
  uint32_t *matrix = (uint32_t *)work->tile->result + matrix_start(work->plan, 0, index);
  if (tally_rect_area(starts) == 0)
    return;
  const TallyPairPlan *plan = work->plan;
  const Walk walk = {
      starts,           work->tile->pixels, plan->offsets[index], plan->dy_in_slice[index],
      plan->slice_rows, work->spans};
  if (work->tile->inputs[2])
    count_regions(work, walk, matrix, worker);
  else
    count_whole(work, walk, matrix, worker);
}

static void count_in_parallel(const void *context, const TallyTile *tile, TallyTeam *team) {
  const TallyPairPlan *plan = context;
  const int rows = tile->pixels.height;
  Span *spans = tally_team_scratch(team, sizeof *spans * rows +
                                             sizeof(uint16_t) * tally_rect_area(tile->pixels));
  if (!spans)
    return;
  /* A task counts at least as many pairs as it clears and adds up cells. */
  const int task_pixels = (int)MAX(TASK_PIXELS, cells_per_offset(plan));
  Work work = {plan, tile, spans, (uint16_t *)(spans + rows),
               tally_divide_up(task_pixels, tile->pixels.width)};
  memset(tile->result, 0, tally_pair_counts(plan) * sizeof(uint32_t));
  tally_parallel_for(team, tally_divide_up(rows, work.task_rows), quantize_band, &work);
  tally_parallel_for(team, tally_divide_up(tile->cells.height, work.task_rows) * plan->offset_count,
                     count_band, &work);
}

static TallyRect pixels_of_pairs(const void *context, TallyRect cells) {
  const TallyPairPlan *plan = context;
  TallyOffset least = {0, 0}, most = {0, 0};
  for (const TallyOffset *offset = plan->offsets; offset < plan->offsets + plan->offset_count;
       offset++) {
    least = (TallyOffset){MIN(least.dx, offset->dx), MIN(least.dy, offset->dy)};
    most = (TallyOffset){MAX(most.dx, offset->dx), MAX(most.dy, offset->dy)};
  }
  return (TallyRect){cells.x + least.dx, cells.y + least.dy, cells.width + most.dx - least.dx,
                     cells.height + most.dy - least.dy};
}

static gboolean add_counts(void *context, const TallyTile *tile, GError **error G_GNUC_UNUSED) {
  const TallyPairCollector *collector = context;
  const uint32_t *counts = tile->result;
  for (size_t i = 0, end = tally_pair_counts(collector->plan); i < end; i++)
    collector->totals[i] += counts[i];
  return TRUE;
}

static double nanoseconds_per_pixel(const TallyPairPlan *plan) {
  const gboolean outgrows_cache = plan->quantizer.levels > 128 || plan->regions > 1;
  return (plan->quantizer.by_key ? 1.5 : 4) + plan->offset_count * (outgrows_cache ? 2.5 : 0.5);
}

TallyStage tally_pair_stage(TallyPairCollector *collector) {
  const TallyPairPlan *plan = collector->plan;
  int halo = 0;
  for (int i = 0; i < plan->offset_count; i++)
    halo = tally_max(halo, tally_max(ABS(plan->offsets[i].dx), ABS(plan->offsets[i].dy)));
  return (TallyStage){
      .name = "pairs",
      .plan = plan,
      .step = 1,
      .halo = halo,
      .reads = pixels_of_pairs,
      .result = {tally_pair_counts(plan) * sizeof(uint32_t), 0, 0},
      .device_scratch = {0, 0, sizeof(uint16_t)},
      .cpu_scratch = {0, 0, sizeof(uint16_t)},
      .cpu_nanoseconds_per_cell = nanoseconds_per_pixel(plan),
      .worker_scratch = MAX(COPIES * copy_size(plan->quantizer.levels),
                            sizeof(uint32_t) * cells_per_offset(plan)),
      .reference = count_plainly,
      .tuned = count_in_parallel,
      .collect = add_counts,
      .collector = collector,
  };
}
