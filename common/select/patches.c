#include "common/select/patches.h"

#include "common/engine/stage.h"
#include "common/select/neighbours.h"
#include "common/select/summing.h"

enum {
  PATCHES_IN_WINDOW = TALLY_NEIGHBOURS_ACROSS,
  USUAL_CELLS_IN_PATCH = 4,
  CELLS_IN_WINDOW = PATCHES_IN_WINDOW * USUAL_CELLS_IN_PATCH,
  WINDOWS_IN_PICTURE =
      40,                /* along the side of a square one; a photograph's grass is seen at this */
  MOST_PATCHES = 160000, /* which bounds the memory, and the time that a stroke takes */
};

int tally_usual_window(const TallyImageInfo *image) {
  const int window = (int)(sqrt((double)image->width * image->height) / WINDOWS_IN_PICTURE);
  return MAX(CELLS_IN_WINDOW, window);
}

static int divide_to_nearest(int count, int by) {
  return (count + by / 2) / by;
}

TallyPatches tally_patches_for(const TallyImageInfo *image, int window) {
  int cell_size = MAX(1, divide_to_nearest(window, CELLS_IN_WINDOW)),
      cells = divide_to_nearest(window, PATCHES_IN_WINDOW * cell_size);
  /* Patches grow before cells do, since a small window asks for fine grain to be seen. */
  for (;;) {
    const TallyRect bounds = tally_cells_within(tally_image_bounds(image), cell_size * cells);
    if (tally_rect_area(bounds) <= MOST_PATCHES)
      return (TallyPatches){cell_size, cells, cell_size * cells, bounds};
    if (cells < TALLY_MOST_CELLS_IN_PATCH)
      cells++;
    else
      cell_size++;
  }
}
