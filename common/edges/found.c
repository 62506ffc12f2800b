#include "common/edges/found.h"

#include "common/base/memory.h"

enum { STRIP_ROWS = 64 };

void tally_edges_clear(TallyEdges *edges) {
  g_clear_pointer(&edges->mask, g_free);
  g_clear_pointer(&edges->sites, g_free);
}

static void expand(const TallyEdgePlan *plan, const uint32_t *mask, TallyRect rect, uint8_t *out) {
  for (int y = rect.y; y < rect.y + rect.height; y++) {
    const uint32_t *row = mask + tally_word_at(plan, 0, y);
    for (int x = rect.x; x < rect.x + rect.width; x++)
      *out++ = tally_edge_map_sample(row, x);
  }
}

gboolean tally_write_edge_map(const TallyEdgePlan *plan, const uint32_t *mask, TallySink *sink,
                              GError **error) {
  g_autofree uint8_t *pixels = tally_allocate(plan->width, MIN(plan->height, STRIP_ROWS), error);
  if (!pixels)
    return FALSE;
  for (int y = 0; y < plan->height; y += STRIP_ROWS) {
    const TallyRect strip = {0, y, plan->width, MIN(STRIP_ROWS, plan->height - y)};
    const TallyBlock block = tally_planar_block(strip, 0, 1, pixels);
    expand(plan, mask, strip, pixels);
    if (!sink->write(sink, &block, error))
      return FALSE;
  }
  return TRUE;
}
