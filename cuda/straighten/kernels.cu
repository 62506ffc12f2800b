// A thread averages each box.
#include "common/straighten/box-means.h"
#include "cuda/light/pixels.cuh"

TALLY_KERNEL(TALLY_PIXEL_THREADS) average_boxes(TALLY_ARGUMENTS(TallyBoxTile) tile) {
  for_own_pixel(tile.cells, [&](int, int column, int row) {
    tally_average_box(&tile, tile.boxes.reader.type, column, row);
  });
}
