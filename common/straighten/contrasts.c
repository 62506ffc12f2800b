#include "common/straighten/contrasts.h"

enum {
  STRIPS = TALLY_MOST_STRIPS / 2, /* whole pixels make up to twice as many */
  ROWS = 256,                     /* along the longer side; and half as many again */
  REACH = 2,                      /* rows on each side of a boundary */
  LEAST_SIDE = 32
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

gboolean tally_measure_contrasts(const TallyReduced *picture, TallyContrasts *contrasts,
                                 GError **error) {
  const int longer = MAX(picture->width, picture->height);
  *contrasts = (TallyContrasts){.strip_width = MAX(1, picture->width / STRIPS),
                                .row_height = MAX(1, (longer + ROWS / 2) / ROWS)};
  if (picture->width < LEAST_SIDE || picture->height < contrasts->row_height)
    return TRUE;
  const int strips = picture->width / contrasts->strip_width,
            rows = picture->height / contrasts->row_height;
  if (!(contrasts->cells = tally_allocate((size_t)strips * rows, sizeof(TallyContrast), error)))
    return FALSE;
  contrasts->strips = strips;
  contrasts->rows = rows;
  for (int strip = 0; strip < strips; strip++) {
    TallyContrast means[TALLY_MOST_CONTRAST_ROWS];
    for (int row = 0; row < rows; row++)
      means[row] = mean_of_cell(picture, contrasts, strip, row);
    for (int row = 0; row < rows; row++)
      contrasts->cells[strip * rows + row] = change_at(means, rows, row);
  }
  return TRUE;
}

void tally_contrasts_clear(TallyContrasts *contrasts) {
  g_clear_pointer(&contrasts->cells, g_free);
}
