/* A set of a picture's small squares. */
#pragma once

#include "include/tally.h"

#include <glib.h>

enum { TALLY_TILE_SIDE = 64 };

typedef struct {
  TallyRegion picture;
  int64_t columns, rows;
  guint8 *members;
} TallyTiles;

/* Empty. */
TallyTiles tally_tiles_new(int64_t width, int64_t height);
void tally_tiles_clear(TallyTiles *tiles);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TallyTiles, tally_tiles_clear)

/* These take every tile that the region touches. It may reach outside the picture. */
void tally_tiles_add(TallyTiles *tiles, TallyRegion region);
void tally_tiles_remove(TallyTiles *tiles, TallyRegion region);

/* The pixels of the first rectangle of members among the tiles that `within` touches. */
gboolean tally_tiles_first(const TallyTiles *tiles, TallyRegion within, TallyRegion *found);

/* Grows a region of the picture to the edges of its tiles. */
TallyRegion tally_whole_tiles(TallyRegion region);

static inline TallyRegion tally_region_grown(TallyRegion region, int64_t x, int64_t y) {
  return (TallyRegion){region.x - x, region.y - y, region.width + 2 * x, region.height + 2 * y};
}
