#include "common/straighten/spread.h"

#include "common/straighten/page.h"
#include "common/straighten/row-edges.h"

#define NARROWEST_SPREAD 0.9 /* of its height; anything narrower is one page with two columns */
/* Shares of the width: how far from the middle the gutter may be, and how wide it is at least. */
#define OFF_CENTRE 0.15
#define NARROWEST_GUTTER 0.012
#define GUTTER_INK 0.25 /* of the usual, since a leaning page's corner may reach into it */
#define FOLD_SHADE 0.9  /* a fold is darker than this share of the paper beside it */

/* A column of the row edges, from top to bottom. */
typedef struct {
  double ink, grey;
  gboolean is_blank;
} Column;

typedef struct {
  int first, last;
} Gap;

static void sum_columns(const TallyReduced *picture, const TallyRowEdges *edges, Column *columns) {
  for (int x = 0; x < edges->columns; x++) {
    const int16_t *column = tally_edge_column(edges, x);
    const uint8_t *greys = picture->grey + (size_t)x * TALLY_ROW_EDGE_WIDTH;
    for (int y = 0; y < edges->rows; y++) {
      columns[x].ink += column[y] * column[y];
      columns[x].grey += greys[(size_t)y * picture->width];
    }
  }
}

static void mark_blanks(Column *columns, int count) {
  const int reach = (int)(NARROWEST_GUTTER * count / 2);
  double total = 0, squares = 0;
  for (int x = 0; x < count; x++) {
    total += columns[x].ink;
    squares += columns[x].ink * columns[x].ink;
  }
  for (int x = 0; x < count; x++) {
    const int first = MAX(x - reach, 0), last = MIN(x + reach, count - 1);
    double ink = 0;
    for (int near = first; near <= last; near++)
      ink += columns[near].ink;
    columns[x].is_blank = ink / (last - first + 1) * total < GUTTER_INK * squares;
  }
}

/* The one nearest the middle. */
static gboolean find_gap(const Column *columns, int count, Gap *gap) {
  for (int away = 0; away < OFF_CENTRE * count; away++) {
    const int x = count / 2 + (columns[count / 2 - away].is_blank ? -away : away);
    if (!columns[x].is_blank)
      continue;
    *gap = (Gap){x, x};
    while (gap->first > 0 && columns[gap->first - 1].is_blank)
      gap->first--;
    while (gap->last < count - 1 && columns[gap->last + 1].is_blank)
      gap->last++;
    return TRUE;
  }
  return FALSE;
}

/* The middle of the fold's shadow, or NAN. */
static double find_fold(const Column *columns, int count, Gap gap) {
  const int first = MAX(gap.first, (int)((0.5 - OFF_CENTRE) * count)),
            last = MIN(gap.last, (int)((0.5 + OFF_CENTRE) * count));
  double darkest = INFINITY, lightest = 0, total = 0, moment = 0;
  for (int x = first; x <= last; x++) {
    darkest = fmin(darkest, columns[x].grey);
    lightest = fmax(lightest, columns[x].grey);
  }
  /* Rows of text darken the gap's ends a little, and uneven light one of them. */
  if (darkest >= FOLD_SHADE * fmin(columns[first].grey, columns[last].grey))
    return NAN;
  for (int x = first; x <= last; x++) {
    const double depth = fmax(0, (3 * darkest + lightest) / 4 - columns[x].grey);
    total += depth;
    moment += depth * x;
  }
  return moment / total;
}

/* The column to cut at, or NAN. Only a fold tells a blank page from a wide margin. */
static double find_gutter(const Column *columns, int count) {
  Gap gap;
  if (!find_gap(columns, count, &gap))
    return NAN;
  const double fold = find_fold(columns, count, gap), margin = (gap.last - gap.first) / 4.0;
  if (!isnan(fold) || gap.first == 0 || gap.last == count - 1)
    return fold;
  return CLAMP((count - 1) / 2.0, gap.first + margin, gap.last - margin);
}

gboolean tally_split_spread(const TallyPictureView *view, TallyRect pages[2], int *count,
                            GError **error) {
  const TallyRect part = view->part;
  g_auto(TallyReduced) picture = {0};
  g_auto(TallyRowEdges) edges = {0};
  TallyPage page;
  *count = 0;
  if (part.width < NARROWEST_SPREAD * part.height)
    return TRUE;
  if (!tally_reduce_page(view, &picture, error) ||
      !tally_measure_page(view, &picture, &page, error))
    return FALSE;
  if (!page.is_print)
    return TRUE;
  if (!tally_find_row_edges(&picture, FALSE, view->team, &edges, error))
    return FALSE;
  g_autofree Column *columns = tally_allocate_zeros(edges.columns, sizeof *columns, error);
  if (!columns)
    return FALSE;
  sum_columns(&picture, &edges, columns);
  mark_blanks(columns, edges.columns);
  const double gutter = find_gutter(columns, edges.columns);
  if (isnan(gutter))
    return TRUE;
  const int left = (int)round((gutter + 0.5) * TALLY_ROW_EDGE_WIDTH * picture.step);
  pages[0] = (TallyRect){part.x, part.y, left, part.height};
  pages[1] = (TallyRect){part.x + left, part.y, part.width - left, part.height};
  *count = 2;
  return TRUE;
}
