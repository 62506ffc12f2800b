/* The page is roughly levelled in bands, and each band is cut at its gutters: staggered columns of
 * text would pull the tilt towards lining their rows up. */
#include "common/straighten/row-blocks.h"

#define REACH 0.045     /* of slope to each side, or 2.6°, for the rows of a bent page */
#define END_STEP 0.75   /* pixels that a block's ends move from one slope to the next */
#define GUTTER_INK 0.12 /* the share of a band's usual ink below which a strip is blank */
/* Scores count from this share of the way up a peak. Its middle is steadier than its summit. */
#define SHOULDER 0.3
/* The strips of a picture line up by chance, and score up to so many times their own energy. */
#define CHANCE 3.5

enum {
  BAND_ROWS = 64, /* a few rows of text, whose spaces seldom line up as a gutter does */
  BAND_SPACING = BAND_ROWS / 2, /* so that it matters little where they begin */
  STRIP_COLUMNS = 4,            /* less than a gutter */
  STRIP_WIDTH = STRIP_COLUMNS * TALLY_ROW_EDGE_WIDTH,
  /* In strips. Narrower runs, as a table's, are too short to have slopes of their own. */
  NARROWEST_COLUMN = 14,
  SHORTEST_BLOCK = 3,
  LONGEST_BLOCK = 160,
  /* Rows above and below a band, for the longest block's ends to move into. */
  SPARE = 24,
  MOST_STEPS = 26,
  FEWEST_STEPS = 5,
  STRIP_ROWS = BAND_ROWS + 2 * SPARE,
  SUBPIXELS = 32,
};

typedef float Floats __attribute__((vector_size(16)));
enum { FLOAT_LANES = sizeof(Floats) / sizeof(float) };

/* A few columns of a band, summed along the rough slope. */
typedef struct {
  float rows[STRIP_ROWS];
  double ink, energy; /* the sum of the band's own rows' sizes, and of their squares */
} Strip;

typedef struct {
  const TallyRowEdges *edges;
  double slope;
  int top; /* where it meets the picture's left side */
  int count;
  Strip *strips;
} Band;

/* How far down a strip's rows are sampled. If all were in step, the rough slope would need no
 * interpolation, be sharper than the others and win. */
static double phase_of(int strip) {
  return strip * 5 % 8 / 8.0;
}

static TallyEdgeVector sum_along_slope(const Band *band, int first_column, double y) {
  const TallyRowEdges *edges = band->edges;
  TallyEdgeVector sum = {0};
  for (int x = MAX(first_column, 0); x < MIN(first_column + STRIP_COLUMNS, edges->columns); x++) {
    const double place = y - band->slope * TALLY_ROW_EDGE_WIDTH * x + TALLY_EDGE_LANES;
    if (place < 0 || place >= edges->rows + TALLY_EDGE_LANES)
      continue;
    const int fine = (int)(place * SUBPIXELS + 0.5);
    const int16_t *above = tally_edge_column(edges, x) + fine / SUBPIXELS - TALLY_EDGE_LANES;
    const int16_t lower = (int16_t)(fine % SUBPIXELS), upper = (int16_t)(SUBPIXELS - lower);
    sum += tally_edge_vector(above) * upper + tally_edge_vector(above + 1) * lower;
  }
  return sum;
}

static void fill_strips(const Band *band) {
  /* Strips lean as the gutters do. */
  const double lean = band->slope / (1 + band->slope * band->slope) / TALLY_ROW_EDGE_WIDTH;
  int shifts[STRIP_ROWS / TALLY_EDGE_LANES];
  for (int y = 0; y < STRIP_ROWS; y += TALLY_EDGE_LANES)
    shifts[y / TALLY_EDGE_LANES] = (int)round(lean * (y + (TALLY_EDGE_LANES - STRIP_ROWS) / 2.0));
  for (int i = 0; i < band->count; i++) {
    Strip *strip = &band->strips[i];
    int16_t sums[STRIP_ROWS];
    for (int y = 0; y < STRIP_ROWS; y += TALLY_EDGE_LANES) {
      const TallyEdgeVector sum =
          sum_along_slope(band, i * STRIP_COLUMNS + shifts[y / TALLY_EDGE_LANES],
                          band->top - SPARE + y + phase_of(i));
      memcpy(sums + y, &sum, sizeof sum);
    }
    for (int y = 0; y < STRIP_ROWS; y++)
      strip->rows[y] = sums[y];
    int64_t ink = 0, energy = 0;
    for (int y = SPARE; y < SPARE + BAND_ROWS; y++) {
      ink += abs(sums[y]);
      energy += (int64_t)sums[y] * sums[y];
    }
    strip->ink = (double)ink;
    strip->energy = (double)energy;
  }
}

/* Some neighbouring strips. */
typedef struct {
  int first, end;
} Run;

/* Sums the run's rows along a further `slope`, and returns the sum of their squares. */
static double sum_rows(const Band *band, Run run, double slope, float *sums) {
  const double middle = (run.first + run.end - 1) / 2.0;
  Floats totals[BAND_ROWS / FLOAT_LANES] = {0};
  for (int i = run.first; i < run.end; i++) {
    const double place = SPARE - slope * STRIP_WIDTH * (i - middle) - phase_of(i);
    const float *rows = band->strips[i].rows + (int)place, lower = (float)(place - (int)place);
    TALLY_UNROLL
    for (size_t y = 0; y < G_N_ELEMENTS(totals); y++) {
      Floats above, below;
      memcpy(&above, rows + y * FLOAT_LANES, sizeof above);
      memcpy(&below, rows + y * FLOAT_LANES + 1, sizeof below);
      totals[y] += above + (below - above) * lower;
    }
  }
  Floats squares = {0};
  for (size_t y = 0; y < G_N_ELEMENTS(totals); y++)
    squares += totals[y] * totals[y];
  memcpy(sums, totals, sizeof totals);
  return squares[0] + squares[1] + squares[2] + squares[3];
}

static TallyRowBlock block_along(const Band *band, Run run, double slope, double weight) {
  float sums[BAND_ROWS];
  sum_rows(band, run, slope, sums);
  int clearest = 0;
  for (int y = 0; y < BAND_ROWS; y++)
    if (fabsf(sums[y]) > fabsf(sums[clearest]))
      clearest = y;
  const double left = run.first * STRIP_WIDTH, right = run.end * STRIP_WIDTH - 1,
               y = band->top + clearest + 0.5 - band->slope * (left + right) / 2,
               rise = (band->slope + slope) * (right - left) / 2;
  return (TallyRowBlock){{left, y + rise}, {right, y - rise}, band->slope + slope, weight};
}

static void measure_block(const Band *band, Run run, TallyList *blocks) {
  if (run.end - run.first < SHORTEST_BLOCK)
    return;
  const double step = 2 * END_STEP / (STRIP_WIDTH * (run.end - run.first));
  const int reach = CLAMP((int)ceil(REACH / step), FEWEST_STEPS, MOST_STEPS);
  double scores[2 * MOST_STEPS + 1], lowest = INFINITY;
  float sums[BAND_ROWS];
  int best = 0;
  for (int i = 0; i <= 2 * reach; i++) {
    scores[i] = sum_rows(band, run, (i - reach) * step, sums);
    lowest = fmin(lowest, scores[i]);
    best = scores[i] > scores[best] ? i : best;
  }
  double by_chance = 0;
  for (int i = run.first; i < run.end; i++)
    by_chance += CHANCE * band->strips[i].energy;
  if (best == 0 || best == 2 * reach || scores[best] <= by_chance)
    return;
  const double height = scores[best] - lowest;
  double total = 0, moment = 0;
  for (int i = 0; i <= 2 * reach; i++) {
    const double excess = fmax(0, scores[i] - lowest - SHOULDER * height);
    total += excess * excess;
    moment += excess * excess * (i - reach);
  }
  const TallyRowBlock block =
      block_along(band, run, step * moment / total, sqrt(fmin(height, scores[best] - by_chance)));
  tally_list_add(blocks, &block, 1);
}

static void measure_run(const Band *band, Run run, TallyList *blocks) {
  const int length = run.end - run.first, parts = tally_divide_up(length, LONGEST_BLOCK);
  for (int i = 0; i < parts; i++)
    measure_block(band, (Run){run.first + length * i / parts, run.first + length * (i + 1) / parts},
                  blocks);
}

/* The next strips from `from` that all have more ink than `blank`. It is empty at the end. */
static Run next_run(const Band *band, int from, double blank) {
  Run run = {from, from};
  while (run.first < band->count && band->strips[run.first].ink <= blank)
    run.first++;
  for (run.end = run.first; run.end < band->count && band->strips[run.end].ink > blank;)
    run.end++;
  return run;
}

static void measure_band(const Band *band, TallyList *blocks) {
  double total = 0, squares = 0;
  for (int i = 0; i < band->count; i++) {
    total += band->strips[i].ink;
    squares += band->strips[i].ink * band->strips[i].ink;
  }
  const double blank = GUTTER_INK * squares / fmax(total, 1);
  Run block = next_run(band, 0, blank), last = block;
  while (block.first < block.end) {
    const Run run = next_run(band, last.end, blank);
    const gboolean both_narrow = MAX(last.end - last.first, run.end - run.first) < NARROWEST_COLUMN;
    if (run.first < run.end && both_narrow) {
      block.end = run.end;
    } else {
      measure_run(band, block, blocks);
      block = run;
    }
    last = run;
  }
}

typedef struct {
  Band first;       /* with no strips */
  TallyList *found; /* for each band */
} Bands;

static void search_band(void *context, int index, TallyWorker *worker) {
  const Bands *bands = context;
  Band band = bands->first;
  band.top += index * BAND_SPACING;
  band.strips = tally_worker_scratch(worker, sizeof(Strip) * band.count);
  bands->found[index] = TALLY_LIST_OF(TallyRowBlock);
  if (!band.strips)
    return;
  fill_strips(&band);
  measure_band(&band, &bands->found[index]);
  tally_team_needs(worker->team, !bands->found[index].failed);
}

gboolean tally_find_row_blocks(const TallyRowEdges *edges, double slope, TallyTeam *team,
                               TallyList *blocks, GError **error) {
  const int strips = tally_divide_up(edges->columns, STRIP_COLUMNS),
            rise = (int)(slope * strips * STRIP_WIDTH),
            count = tally_divide_up(edges->rows + ABS(rise), BAND_SPACING);
  g_autofree TallyList *found = tally_allocate_zeros(count, sizeof *found, error);
  if (!found)
    return FALSE;
  tally_parallel_for(team, count, search_band,
                     &(Bands){{edges, slope, MIN(rise, 0), strips, NULL}, found});
  for (int i = 0; i < count; i++) {
    if (found[i].count > 0)
      tally_list_add(blocks, found[i].items, found[i].count);
    tally_list_clear(&found[i]);
  }
  tally_team_needs(team, !blocks->failed);
  return tally_team_check(team, error);
}
