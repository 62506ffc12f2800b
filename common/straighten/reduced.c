#include "common/straighten/reduced.h"

#include "common/base/memory.h"
#include "common/straighten/boxes.h"

int tally_step_for(TallyRect part, int longest) {
  return MAX(1, tally_divide_up(MAX(part.width, part.height), longest));
}

void tally_reduced_clear(TallyReduced *reduced) {
  g_free(reduced->grey);
  g_free(reduced->rgb);
  g_free(reduced->kept);
  *reduced = (TallyReduced){0};
}

static TallyBoxes boxes_for(const TallyPictureView *view, TallyRect part, int step) {
  const TallyImageInfo *image = &view->job->source->info;
  const TallyPictureFacts *facts = view->facts;
  const TallyRect pixels = tally_unsquared_rect(facts, part);
  const int box_height = MAX(1, (int)round(step / facts->aspect));
  return (TallyBoxes){.reader = tally_luma_reader(image),
                      .range = facts->range,
                      .premultiplied = image->premultiplied != 0,
                      .linear = image->linear && !facts->range.stretched,
                      .colours = image->red == image->green ? 1 : 3,
                      .has_kept = facts->mask || facts->range.has_gaps,
                      .x = part.x,
                      .y = pixels.y,
                      .width = step,
                      .height = box_height,
                      .across = part.width / step,
                      .down = pixels.height / box_height};
}

/* Replaces the rows by `rows` others, each `spacing` of the old ones below the last. */
static gboolean respace_rows(uint8_t **cells, size_t row_size, int old_rows, int rows,
                             double spacing, GError **error) {
  uint8_t *made = tally_allocate(rows, row_size, error);
  if (!made)
    return FALSE;
  for (int y = 0; y < rows; y++) {
    const int above = (int)(y * spacing), weight = (int)((y * spacing - above) * 256);
    const uint8_t *upper = *cells + above * row_size,
                  *lower = *cells + MIN(above + 1, old_rows - 1) * row_size;
    for (size_t i = 0; i < row_size; i++)
      made[y * row_size + i] =
          (uint8_t)((upper[i] * (256 - weight) + lower[i] * weight + 128) >> 8);
  }
  g_free(*cells);
  *cells = made;
  return TRUE;
}

typedef struct {
  const TallyBoxes *boxes;
  const uint8_t *cells;
  TallyReduced to;
} Splitting;

static void split_row(void *context, int row, TallyWorker *worker G_GNUC_UNUSED) {
  const Splitting work = *(const Splitting *)context;
  const TallyReduced to = work.to;
  const size_t colours = work.boxes->colours, size = tally_box_size(work.boxes),
               first = (size_t)row * to.width;
  const uint8_t *cell = work.cells + first * size;
  for (size_t i = first; i < first + to.width; i++, cell += size) {
    to.grey[i] = colours == 1 ? cell[0]
                              : (uint8_t)((TALLY_LUMA_RED * cell[0] + TALLY_LUMA_GREEN * cell[1] +
                                           TALLY_LUMA_BLUE * cell[2] + 32768) >>
                                          16);
    if (to.rgb)
      memcpy(to.rgb + 3 * i, cell, 3);
    if (to.kept)
      to.kept[i] = cell[colours] == UINT8_MAX;
  }
}

/* Takes the cells if they are the colours as they stand. */
static gboolean split_cells(const TallyBoxes *boxes, uint8_t **cells, gboolean colour,
                            TallyTeam *team, TallyReduced *reduced, GError **error) {
  const size_t count = (size_t)reduced->width * reduced->height;
  const gboolean has_rgb = colour && boxes->colours == 3;
  if (!(reduced->grey = tally_allocate(count, 1, error)) ||
      (has_rgb && boxes->has_kept && !(reduced->rgb = tally_allocate(count, 3, error))) ||
      (boxes->has_kept && !(reduced->kept = tally_allocate(count, 1, error))))
    return FALSE;
  tally_parallel_for(team, reduced->height, split_row, &(Splitting){boxes, *cells, *reduced});
  if (has_rgb && !boxes->has_kept)
    reduced->rgb = g_steal_pointer(cells);
  return TRUE;
}

gboolean tally_reduce(const TallyPictureView *view, TallyRect part, int step, gboolean colour,
                      TallyReduced *reduced, GError **error) {
  const TallyBoxes boxes = boxes_for(view, tally_rect_intersect(part, view->part), step);
  const double aspect = view->facts->aspect, spacing = step / (boxes.height * aspect);
  *reduced = (TallyReduced){
      .origin = {boxes.x + (step - 1) / 2.0, (boxes.y + (boxes.height - 1) / 2.0) * aspect},
      .step = step};
  if (boxes.across == 0 || boxes.down == 0)
    return TRUE;
  const size_t row_size = (size_t)boxes.across * tally_box_size(&boxes);
  const int rows = (int)((boxes.down - 1) / spacing) + 1;
  g_autofree uint8_t *cells = tally_allocate(boxes.down, row_size, error);
  if (!cells || !tally_average_boxes(view->job, view->facts->mask, &boxes, cells, error) ||
      (aspect != 1 && !respace_rows(&cells, row_size, boxes.down, rows, spacing, error)))
    return FALSE;
  reduced->width = boxes.across;
  reduced->height = rows;
  if (tally_box_size(&boxes) > 1)
    return split_cells(&boxes, &cells, colour, view->team, reduced, error);
  reduced->grey = g_steal_pointer(&cells);
  return TRUE;
}
