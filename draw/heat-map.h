/* Counts as colours, with axes and a key. */
#pragma once

#include "common/image/memory-image.h"
#include "draw/picture.h"

/* Draws an accumulator, or co-occurrence matrices added up, to fill an area. */
void tally_draw_heat_map(cairo_t *cr, const TallyRaster *counts, int width, int height);

/* The cells alone. Returns the highest count. */
double tally_draw_heat_cells(cairo_t *cr, const TallyRaster *counts, TallyRect plot);

TallyPicture tally_heat_map_picture(const TallyRaster *counts);
