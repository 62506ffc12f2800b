#include "plugins/gegl/tiles.h"

#include <string.h>

/* In tiles, the ends left out. */
typedef struct {
  int64_t left, top, right, bottom;
} Span;

static int64_t tiles_over(int64_t pixels) {
  return (pixels + TALLY_TILE_SIDE - 1) / TALLY_TILE_SIDE;
}

TallyTiles tally_tiles_new(int64_t width, int64_t height) {
  const int64_t columns = tiles_over(width), rows = tiles_over(height);
  return (TallyTiles){{0, 0, width, height}, columns, rows, g_malloc0_n(columns, rows)};
}

void tally_tiles_clear(TallyTiles *tiles) {
  g_free(tiles->members);
  *tiles = (TallyTiles){0};
}

TallyRegion tally_whole_tiles(TallyRegion region) {
  const int64_t x = region.x - region.x % TALLY_TILE_SIDE,
                y = region.y - region.y % TALLY_TILE_SIDE;
  return (TallyRegion){x, y, tiles_over(region.x + region.width) * TALLY_TILE_SIDE - x,
                       tiles_over(region.y + region.height) * TALLY_TILE_SIDE - y};
}

static Span span_of(const TallyTiles *tiles, TallyRegion region) {
  const int64_t left = MAX(region.x, 0), right = MIN(region.x + region.width, tiles->picture.width),
                top = MAX(region.y, 0),
                bottom = MIN(region.y + region.height, tiles->picture.height);
  if (left >= right || top >= bottom)
    return (Span){0};
  return (Span){left / TALLY_TILE_SIDE, top / TALLY_TILE_SIDE, tiles_over(right),
                tiles_over(bottom)};
}

static guint8 *member(const TallyTiles *tiles, int64_t column, int64_t row) {
  return tiles->members + row * tiles->columns + column;
}

static void fill(TallyTiles *tiles, TallyRegion region, int value) {
  const Span span = span_of(tiles, region);
  for (int64_t row = span.top; row < span.bottom; row++)
    memset(member(tiles, span.left, row), value, span.right - span.left);
}

void tally_tiles_add(TallyTiles *tiles, TallyRegion region) {
  fill(tiles, region, TRUE);
}

void tally_tiles_remove(TallyTiles *tiles, TallyRegion region) {
  fill(tiles, region, FALSE);
}

/* As wide as it can be, and then as tall. */
static TallyRegion rectangle_from(const TallyTiles *tiles, Span span) {
  int64_t right = span.left, bottom = span.top;
  while (right < span.right && *member(tiles, right, span.top))
    right++;
  while (bottom < span.bottom &&
         !memchr(member(tiles, span.left, bottom), FALSE, right - span.left))
    bottom++;
  const int64_t x = span.left * TALLY_TILE_SIDE, y = span.top * TALLY_TILE_SIDE;
  return (TallyRegion){x, y, MIN(right * TALLY_TILE_SIDE, tiles->picture.width) - x,
                       MIN(bottom * TALLY_TILE_SIDE, tiles->picture.height) - y};
}

gboolean tally_tiles_first(const TallyTiles *tiles, TallyRegion within, TallyRegion *found) {
  const Span span = span_of(tiles, within);
  for (int64_t row = span.top; row < span.bottom; row++)
    for (int64_t column = span.left; column < span.right; column++)
      if (*member(tiles, column, row)) {
        *found = rectangle_from(tiles, (Span){column, row, span.right, span.bottom});
        return TRUE;
      }
  return FALSE;
}
