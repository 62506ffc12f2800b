#include "common/straighten/contrasts.h"

enum {
  STRIPS = TALLY_MOST_STRIPS / 2, /* whole pixels make up to twice as many */
  ROWS = 256,                     /* along the longer side; up to half as many again */
  REACH = 2,                      /* rows on each side of a boundary */
  LEAST_WIDTH = 64                /* in fewer pixels, any edge is straight */
};

static TallyContrast mean_of_cell(const TallyReduced *picture, const TallyContrasts *grid,
                                  int strip, int row) {
  int sums[3] = {0};
  for (int y = row * grid->row_height; y < (row + 1) * grid->row_height; y++) {
    const size_t first = (size_t)y * picture->width + (size_t)strip * grid->strip_width;
    if (picture->kept && memchr(picture->kept + first, 0, grid->strip_width))
      return (TallyContrast){NAN, NAN, NAN};
    for (size_t at = first; at < first + grid->strip_width; at++)
      for (int colour = 0; colour < 3; colour++)
        sums[colour] += picture->rgb ? picture->rgb[3 * at + colour] : picture->grey[at];
  }
  const float area = (float)(grid->strip_width * grid->row_height);
  return (TallyContrast){(float)sums[0] / area, (float)sums[1] / area, (float)sums[2] / area};
}

static TallyContrast change_at(const TallyContrast *means, int rows, int row) {
  if (row < REACH || row + REACH > rows)
    return (TallyContrast){NAN, NAN, NAN};
  TallyContrast change = {0};
  for (int away = 0; away < REACH; away++) {
    const TallyContrast below = means[row + away], above = means[row - 1 - away];
    change.red += (below.red - above.red) / REACH;
    change.green += (below.green - above.green) / REACH;
    change.blue += (below.blue - above.blue) / REACH;
  }
  return change;
}

typedef struct {
  const TallyReduced *picture;
  TallyContrasts *grid;
} Work;

static void measure_strip(void *context, int strip, TallyWorker *worker G_GNUC_UNUSED) {
  const TallyReduced *picture = ((const Work *)context)->picture;
  TallyContrasts *grid = ((const Work *)context)->grid;
  TallyContrast means[TALLY_MOST_CONTRAST_ROWS];
  gboolean seen = FALSE;
  for (int row = 0; row < grid->rows; row++)
    means[row] = mean_of_cell(picture, grid, strip, row);
  for (int row = 0; row < grid->rows; row++) {
    const int at = strip * grid->rows + row;
    const TallyContrast cell = grid->cells[at] = change_at(means, grid->rows, row);
    if (isnan(cell.red))
      continue;
    const float scale = (float)(1 / sqrt(TALLY_FAINT_CONTRAST + tally_contrast_size(cell)));
    grid->votes[at] = (TallyContrast){cell.red * scale, cell.green * scale, cell.blue * scale};
    seen = TRUE;
  }
  g_atomic_int_add(&grid->seen_strips, seen);
}

gboolean tally_measure_contrasts(const TallyReduced *picture, TallyTeam *team, TallyContrasts *grid,
                                 GError **error) {
  const int longer = MAX(picture->width, picture->height);
  *grid = (TallyContrasts){.strip_width = MAX(1, picture->width / STRIPS),
                           .row_height = MAX(1, (longer + ROWS / 2) / ROWS)};
  if (picture->width < LEAST_WIDTH || picture->height < grid->row_height)
    return TRUE;
  grid->strips = picture->width / grid->strip_width;
  grid->rows = picture->height / grid->row_height;
  const size_t count = (size_t)grid->strips * grid->rows;
  if (!(grid->cells = tally_allocate(count, sizeof(TallyContrast), error)) ||
      !(grid->votes = tally_allocate_zeros(count, sizeof(TallyContrast), error)))
    return FALSE;
  tally_parallel_for(team, grid->strips, measure_strip, &(Work){picture, grid});
  return TRUE;
}

void tally_contrasts_clear(TallyContrasts *grid) {
  g_clear_pointer(&grid->cells, g_free);
  g_clear_pointer(&grid->votes, g_free);
}
