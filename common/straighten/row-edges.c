#include "common/straighten/row-edges.h"

/* Shares of the height. The first is always left out, and a scanner's strip ends in the second. */
#define RIM 0.02
#define WIDEST_STRIP 0.12
/* An edge with this share of the usual contrast counts half. */
#define HALF_CONTRAST 0.3

enum {
  /* A difference is of two boxes, each of two rows of a column. */
  BOX = 2 * TALLY_ROW_EDGE_WIDTH,
  LARGEST_DIFFERENCE = BOX * UINT8_MAX,
  /* Fainter steps, as of JPEG's blocks on blank paper, are never taken for ink. */
  LEAST_CONTRAST = BOX * 8,
  /* The contrast is judged from one column in so many. */
  SAMPLING = 5,
  TALLEST_LETTER = 24,
  TASK_COLUMNS = 32, /* which share the lines of the picture that are in the cache */
};

void tally_row_edges_clear(TallyRowEdges *edges) {
  g_clear_pointer(&edges->memory, g_free);
}

/* How far apart neighbours lie in the picture's memory. */
typedef struct {
  size_t across, down;
} Steps;

static void take_differences(const uint8_t *pixels, Steps steps, int rows, int16_t *column) {
  TALLY_UNROLL_SOME
  for (int y = 0; y < rows; y++, pixels += steps.down)
    column[y] = (int16_t)(pixels[0] + pixels[steps.across]);
  /* In place, so each vector waits until the next has read what it replaces. */
  TallyEdgeVector waiting = {0};
  int16_t *at = column;
  for (; at < column + rows; at += TALLY_EDGE_LANES) {
    const TallyEdgeVector difference = tally_edge_vector(at + 1) + tally_edge_vector(at + 2) -
                                       tally_edge_vector(at) - tally_edge_vector(at - 1);
    memcpy(at - TALLY_EDGE_LANES, &waiting, sizeof waiting);
    waiting = difference;
  }
  memcpy(at - TALLY_EDGE_LANES, &waiting, sizeof waiting);
  /* These reach beyond the picture. */
  column[0] = column[rows - 2] = column[rows - 1] = 0;
}

static void drop_unkept(const uint8_t *kept, Steps steps, int rows, int16_t *column) {
  for (int y = 0; y < rows; y++, kept += steps.down)
    if (!kept[0] || !kept[steps.across])
      column[y - 2] = column[y - 1] = column[y] = column[y + 1] = 0;
}

/* Whether an opposite edge of at least half the size soon follows. */
static gboolean begins_mark(const int16_t *edge, ptrdiff_t inwards) {
  for (int y = 1; y <= TALLEST_LETTER; y++)
    if (-2 * edge[0] * edge[y * inwards] >= edge[0] * edge[0])
      return TRUE;
  return FALSE;
}

/* A scanner's strip is square to the frame and not to the page, and would outweigh sparse text. So
 * the outermost strong edge near each end goes, unless it is a letter's. */
static void drop_rim(int16_t *end, ptrdiff_t inwards, int rows) {
  const int rim = (int)(RIM * rows), widest = (int)(WIDEST_STRIP * rows);
  int strongest = 0, depth = rim;
  for (int y = rim; y < widest; y++)
    strongest = MAX(strongest, abs(end[y * inwards]));
  while (2 * abs(end[depth * inwards]) < strongest)
    depth++;
  const int first = end[depth * inwards];
  if (begins_mark(end + depth * inwards, inwards))
    depth = rim;
  else
    while (depth < 2 * widest && end[depth * inwards] * first > 0)
      depth++;
  for (int y = 0; y < depth; y++)
    end[y * inwards] = 0;
}

/* The mean of the differences, weighted by their squares so that blank paper does not count. */
static double usual_contrast(const TallyRowEdges *edges) {
  int64_t squares = 0, cubes = 0;
  for (int x = 0; x < edges->columns; x += SAMPLING) {
    const int16_t *column = tally_edge_column(edges, x);
    for (int y = 0; y < edges->rows; y++) {
      const int64_t size = abs(column[y]);
      squares += size * size;
      cubes += size * size * size;
    }
  }
  return fmax(LEAST_CONTRAST, (double)cubes / (double)MAX(squares, 1));
}

typedef struct {
  const TallyReduced *picture;
  Steps steps;
  TallyRowEdges edges;
  int16_t responses[2 * LARGEST_DIFFERENCE + 1]; /* to each difference, from the lowest */
} Work;

static void difference_columns(void *context, int task, TallyWorker *worker G_GNUC_UNUSED) {
  const Work *work = context;
  const int rows = work->edges.rows, end = MIN((task + 1) * TASK_COLUMNS, work->edges.columns);
  for (int x = task * TASK_COLUMNS; x < end; x++) {
    const size_t first = work->steps.across * TALLY_ROW_EDGE_WIDTH * x;
    int16_t *column = tally_edge_column(&work->edges, x);
    take_differences(work->picture->grey + first, work->steps, rows, column);
    memset(column + rows, 0, TALLY_EDGE_LANES * sizeof *column);
    if (work->picture->kept)
      drop_unkept(work->picture->kept + first, work->steps, rows, column);
    drop_rim(column, 1, rows);
    drop_rim(column + rows - 1, -1, rows);
  }
}

/* Grain fades, and bold edges count little more than ordinary ones. */
static void plan_responses(Work *work) {
  const double half = HALF_CONTRAST * usual_contrast(&work->edges);
  int16_t *response = work->responses + LARGEST_DIFFERENCE;
  for (int size = 0; size <= LARGEST_DIFFERENCE; size++) {
    const double square = size * size;
    response[size] = (int16_t)(TALLY_FULL_ROW_EDGE * square / (square + half * half));
    response[-size] = (int16_t)-response[size];
  }
}

static void even_out_columns(void *context, int task, TallyWorker *worker G_GNUC_UNUSED) {
  const Work *work = context;
  const int16_t *response = work->responses + LARGEST_DIFFERENCE;
  const int rows = work->edges.rows, end = MIN((task + 1) * TASK_COLUMNS, work->edges.columns);
  for (int x = task * TASK_COLUMNS; x < end; x++) {
    int16_t *column = tally_edge_column(&work->edges, x);
    TALLY_UNROLL_SOME
    for (int y = 0; y < rows; y++)
      column[y] = response[column[y]];
  }
}

gboolean tally_find_row_edges(const TallyReduced *picture, gboolean sideways, TallyTeam *team,
                              TallyRowEdges *edges, GError **error) {
  const int rows = sideways ? picture->width : picture->height,
            columns = (sideways ? picture->height : picture->width) / TALLY_ROW_EDGE_WIDTH;
  *edges = (TallyRowEdges){columns, rows, .stride = rows + TALLY_ROW_EDGE_MARGIN};
  edges->memory = tally_allocate_zeros((size_t)columns * edges->stride + TALLY_ROW_EDGE_MARGIN,
                                       sizeof *edges->memory, error);
  if (!edges->memory)
    return FALSE;
  Work work = {.picture = picture,
               .steps = sideways ? (Steps){picture->width, 1} : (Steps){1, picture->width},
               .edges = *edges};
  const int tasks = tally_divide_up(columns, TASK_COLUMNS);
  tally_parallel_for(team, tasks, difference_columns, &work);
  plan_responses(&work);
  tally_parallel_for(team, tasks, even_out_columns, &work);
  return TRUE;
}
