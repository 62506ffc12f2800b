/* Print is thin marks on an even ground: in a small tile many pixels have the ground's grey, it
 * shows in every quarter, and little is solid ink. Walls, windows, leaves and horizons fail. */
#include "common/straighten/paper.h"

#define MOST_SOLID 0.35 /* of the ink; bold black letter has less, and windows have more */

enum {
  TILE = 32,       /* a few letters */
  ROWS = TILE / 2, /* only every second is read */
  QUARTER = ROWS * TILE / 4,
  TILES_APART = 96,
  LEAST_CONTRAST = 12, /* of a tile that has marks */
  SOLID_REACH = 2, /* ink is solid if there is more this far to each side, and above and below */
};

typedef struct {
  uint8_t greys[ROWS][TILE];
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

/* It is moved into the picture, and repeats the rim of a smaller one. */
static Tile read_tile(const TallyReduced *picture, TallyXY centre) {
  const int left = MAX(0, MIN((int)centre.x - TILE / 2, picture->width - TILE)),
            top = MAX(0, MIN((int)centre.y - TILE / 2, picture->height - TILE));
  Tile tile = {.darkest = UINT8_MAX};
  for (int y = 0; y < ROWS; y++) {
    const uint8_t *row =
        picture->grey + (size_t)MIN(top + 2 * y, picture->height - 1) * picture->width;
    for (int x = 0; x < TILE; x++) {
      const uint8_t grey = row[MIN(left + x, picture->width - 1)];
      tile.greys[y][x] = grey;
      tile.darkest = MIN(tile.darkest, grey);
      tile.lightest = MAX(tile.lightest, grey);
    }
  }
  return tile;
}

/* For each row, a bit for each pixel that lies within `depth` of the contrast from `grey`. */
static void find_near(const Tile *tile, int grey, double depth, uint32_t near[ROWS]) {
  const int levels = (int)(depth * (tile->lightest - tile->darkest));
  for (int y = 0; y < ROWS; y++) {
    uint32_t bits = 0;
    for (int x = 0; x < TILE; x++)
      bits = bits << 1 | (abs(tile->greys[y][x] - grey) <= levels);
    near[y] = bits;
  }
}

static gboolean has_ground(const Tile *tile, int grey, const Ground *ground) {
  uint32_t near[ROWS];
  find_near(tile, grey, ground->depth, near);
  int counts[2][2] = {{0}};
  for (int y = 0; y < ROWS; y++) {
    counts[2 * y / ROWS][0] += __builtin_popcount(near[y] >> TILE / 2);
    counts[2 * y / ROWS][1] += __builtin_popcount(near[y] << TILE / 2);
  }
  const int total = counts[0][0] + counts[0][1] + counts[1][0] + counts[1][1],
            least = MIN(MIN(counts[0][0], counts[0][1]), MIN(counts[1][0], counts[1][1]));
  return total >= ground->of_tile * 4 * QUARTER && least >= ground->of_each_quarter * QUARTER;
}

static gboolean has_thin_marks(const Tile *tile, int grey) {
  uint32_t ink[ROWS];
  find_near(tile, grey, 0.5, ink);
  int total = 0, solid = 0;
  for (int y = 1; y < ROWS - 1; y++) {
    const uint32_t tall = ink[y - 1] & ink[y] & ink[y + 1];
    uint32_t inside = tall;
    for (int x = 1; x <= SOLID_REACH; x++)
      inside &= tall << x & tall >> x;
    total += __builtin_popcount(ink[y]);
    solid += __builtin_popcount(inside);
  }
  return solid <= MOST_SOLID * total;
}

static gboolean is_print(const Tile *tile) {
  return (has_ground(tile, tile->lightest, &paper) && has_thin_marks(tile, tile->darkest)) ||
         (has_ground(tile, tile->darkest, &dark_ground) && has_thin_marks(tile, tile->lightest));
}

/* Of tiles. Blank ones say nothing. */
typedef struct {
  int marked, printed;
} Counts;

static void count_along(const TallyReduced *picture, TallyXY from, TallyXY to, Counts *counts) {
  const int tiles = 1 + (int)(tally_distance(from, to) / TILES_APART);
  for (int i = 0; i < tiles; i++) {
    const double along = (i + 0.5) / tiles;
    const Tile tile = read_tile(
        picture, (TallyXY){from.x + along * (to.x - from.x), from.y + along * (to.y - from.y)});
    if (tile.lightest - tile.darkest < LEAST_CONTRAST)
      continue;
    counts->marked++;
    counts->printed += is_print(&tile);
  }
}

double tally_print_along(const TallyReduced *picture, TallyXY from, TallyXY to) {
  Counts counts = {0};
  count_along(picture, from, to, &counts);
  return (double)counts.printed / MAX(counts.marked, 1);
}

double tally_print_all_over(const TallyReduced *picture) {
  Counts counts = {0};
  for (int y = TILE / 2; y < picture->height; y += TILE)
    count_along(picture, (TallyXY){0, y}, (TallyXY){picture->width, y}, &counts);
  return (double)counts.printed / MAX(counts.marked, 1);
}
