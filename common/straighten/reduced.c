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

static gboolean split_cells(const TallyBoxes *boxes, const uint8_t *cells, gboolean colour,
                            TallyReduced *reduced, GError **error) {
  const size_t count = (size_t)reduced->width * reduced->height;
  if (!(reduced->grey = tally_allocate(count, 1, error)) ||
      (colour && boxes->colours == 3 && !(reduced->rgb = tally_allocate(count, 3, error))) ||
      (boxes->has_kept && !(reduced->kept = tally_allocate(count, 1, error))))
    return FALSE;
  const TallyReduced to = *reduced;
  const int colours = boxes->colours, size = tally_box_size(boxes);
  for (size_t i = 0; i < count; i++, cells += size) {
    to.grey[i] = colours == 1 ? cells[0]
                              : (uint8_t)((TALLY_LUMA_RED * cells[0] + TALLY_LUMA_GREEN * cells[1] +
                                           TALLY_LUMA_BLUE * cells[2] + 32768) >>
                                          16);
    if (to.rgb)
      memcpy(to.rgb + 3 * i, cells, 3);
    if (to.kept)
      to.kept[i] = cells[colours] == UINT8_MAX;
  }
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
    return split_cells(&boxes, cells, colour, reduced, error);
  reduced->grey = g_steal_pointer(&cells);
  return TRUE;
}
