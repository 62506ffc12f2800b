#include "common/engine/stage.h"

size_t tally_tile_size(TallySize size, const TallyTile *tile) {
  return size.fixed + size.per_cell * tally_rect_area(tile->cells) +
         size.per_pixel * tally_rect_area(tile->pixels);
}

size_t tally_tile_input_size(const TallyStage *stage, const TallyTile *tile, int input) {
  const TallySource *source = stage->inputs[input];
  return source ? tally_rect_area(tile->pixels) * tally_pixel_size(&source->info) : 0;
}

TallyRect tally_cells_within(TallyRect pixels, int step) {
  const int x = tally_divide_up(pixels.x, step), y = tally_divide_up(pixels.y, step);
  return (TallyRect){x, y, tally_divide_up(pixels.x + pixels.width, step) - x,
                     tally_divide_up(pixels.y + pixels.height, step) - y};
}

TallyRect tally_pixels_around(TallyRect cells, int step, int halo) {
  return (TallyRect){cells.x * step - halo, cells.y * step - halo,
                     (cells.width - 1) * step + 1 + 2 * halo,
                     (cells.height - 1) * step + 1 + 2 * halo};
}
