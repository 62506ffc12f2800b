/* Print is thin marks on an even ground: in a small tile many pixels have the ground's grey, and it
 * shows in every quarter. Walls, windows, leaves and horizons fail in one or the other. */
#include "common/straighten/paper.h"

enum {
  TILE = 32, /* a few letters */
  HALF = TILE / 2,
  QUARTER = HALF * HALF / 2, /* the pixels that are read of each */
  TILES_APART = 96,
  LEAST_CONTRAST = 12, /* of a tile that has marks */
};

typedef struct {
  uint8_t quarters[4][QUARTER];
  int darkest, lightest;
} Tile;

/* All are shares. */
typedef struct {
  double depth; /* of the tile's contrast, within which a pixel is ground */
  double of_tile, of_each_quarter;
} Ground;

/* Old paper is mottled, and black letter leaves little of it. */
static const Ground paper = {0.33, 0.35, 0.1};
/* Photographs are full of glints in shadows, so the ground of light letters must be very even. */
static const Ground dark_ground = {0.06, 0.5, 0.25};

/* Every second row. It is moved into the picture, and repeats the rim of a smaller one. */
static Tile read_tile(const TallyReduced *picture, TallyXY centre) {
  const int left = MAX(0, MIN((int)centre.x - HALF, picture->width - TILE)),
            top = MAX(0, MIN((int)centre.y - HALF, picture->height - TILE));
  Tile tile = {.darkest = UINT8_MAX};
  for (int y = 0; y < TILE; y += 2) {
    const uint8_t *row = picture->grey + (size_t)MIN(top + y, picture->height - 1) * picture->width;
    for (int x = 0; x < TILE; x++) {
      const uint8_t grey = row[MIN(left + x, picture->width - 1)];
      tile.quarters[y / HALF * 2 + x / HALF][y % HALF / 2 * HALF + x % HALF] = grey;
      tile.darkest = MIN(tile.darkest, grey);
      tile.lightest = MAX(tile.lightest, grey);
    }
  }
  return tile;
}

static gboolean has_ground(const Tile *tile, int grey, const Ground *ground) {
  const int depth = (int)(ground->depth * (tile->lightest - tile->darkest));
  int total = 0, least = QUARTER;
  for (int quarter = 0; quarter < 4; quarter++) {
    int count = 0;
    for (int i = 0; i < QUARTER; i++)
      count += abs(tile->quarters[quarter][i] - grey) <= depth;
    total += count;
    least = MIN(least, count);
  }
  return total >= ground->of_tile * 4 * QUARTER && least >= ground->of_each_quarter * QUARTER;
}

double tally_print_along(const TallyReduced *picture, TallyXY from, TallyXY to) {
  const int count = 1 + (int)(tally_distance(from, to) / TILES_APART);
  int marked = 0, printed = 0;
  for (int i = 0; i < count; i++) {
    const double along = (i + 0.5) / count;
    const Tile tile = read_tile(
        picture, (TallyXY){from.x + along * (to.x - from.x), from.y + along * (to.y - from.y)});
    if (tile.lightest - tile.darkest < LEAST_CONTRAST)
      continue;
    marked++;
    printed +=
        has_ground(&tile, tile.lightest, &paper) || has_ground(&tile, tile.darkest, &dark_ground);
  }
  return (double)printed / MAX(marked, 1);
}
