#include "common/edges/reference.h"

#include "common/edges/sites.h"

typedef struct {
  int x, y;
} Pixel;

static void set_bit(const TallyEdgePlan *plan, uint32_t *mask, int x, int y) {
  mask[tally_word_at(plan, x, y)] |= 1U << (x & 31);
}

static void smooth(const TallyEdgePlan *plan, const void *pixels, uint16_t *blurred) {
  const size_t count = tally_pixel_at(plan, 0, plan->height), width = plan->width;
  g_autofree uint16_t *across = g_new0(uint16_t, count);
  for (size_t i = 0; i < count; i++)
    blurred[i] = (uint16_t)tally_luma(plan, plan->type, pixels, i);
  for (size_t i = 0; i < count; i++)
    across[i] = tally_blur(plan, blurred + i / width * width, 1, plan->width, (int)(i % width));
  for (size_t i = 0; i < count; i++)
    blurred[i] = tally_blur(plan, across + i % width, width, plan->height, (int)(i / width));
}

static void flood(const TallyEdgePlan *plan, TallyGradients gradients, int low, Pixel seed,
                  uint32_t *edges) {
  g_autoptr(GArray) waiting = g_array_new(FALSE, FALSE, sizeof(Pixel));
  g_array_append_val(waiting, seed);
  while (waiting->len > 0) {
    const Pixel at = g_array_index(waiting, Pixel, waiting->len - 1);
    g_array_set_size(waiting, waiting->len - 1);
    if (!tally_rect_contains((TallyRect){0, 0, plan->width, plan->height}, at.x, at.y) ||
        tally_mask_has(plan, edges, at.x, at.y) ||
        gradients.strengths[tally_pixel_at(plan, at.x, at.y)] < low ||
        !tally_ridge(plan, gradients, at.x, at.y).is_peak)
      continue;
    set_bit(plan, edges, at.x, at.y);
    for (int i = 0; i < 9; i++)
      g_array_append_vals(waiting, &(Pixel){at.x + i % 3 - 1, at.y + i / 3 - 1}, 1);
  }
}

static uint32_t *find_sites(const TallyEdgePlan *plan, const void *pixels) {
  const size_t count = tally_pixel_at(plan, 0, plan->height);
  g_autofree uint16_t *blurred = g_new0(uint16_t, count);
  g_autofree uint16_t *strengths = g_new0(uint16_t, count);
  g_autofree uint32_t *edges = g_new0(uint32_t, tally_mask_words(plan));
  uint32_t *sites = g_new0(uint32_t, count), histogram[TALLY_STRENGTH_BINS] = {0};
  smooth(plan, pixels, blurred);
  for (int i = 0; i < (int)count; i++) {
    strengths[i] = tally_strength(tally_gradient(plan, blurred, i % plan->width, i / plan->width));
    histogram[strengths[i] >> TALLY_STRENGTH_SHIFT]++;
  }
  const TallyHysteresis thresholds = tally_choose_thresholds(
      plan, tally_rank_strengths(plan, histogram, 0, TALLY_STRENGTH_BINS, 0));
  const TallyGradients gradients = {blurred, strengths};
  for (int i = 0; i < (int)count; i++)
    if (strengths[i] >= thresholds.high)
      flood(plan, gradients, thresholds.low, (Pixel){i % plan->width, i / plan->width}, edges);
  for (int i = 0; i < (int)count; i++) {
    if (!tally_mask_has(plan, edges, i % plan->width, i / plan->width))
      continue;
    const TallySite site = tally_site_of(plan, gradients, edges, i % plan->width, i / plan->width);
    uint32_t *kept = &sites[tally_pixel_at(plan, site.x, site.y)];
    *kept = MAX(*kept, site.word);
  }
  return sites;
}

TallyEdges tally_reference_edges(const TallyEdgePlan *plan, const void *pixels,
                                 const uint8_t *kept) {
  const TallyEdges edges = {.mask = g_new0(uint32_t, tally_mask_words(plan)),
                            .sites =
                                plan->kind == TALLY_EDGES_CANNY ? find_sites(plan, pixels) : NULL};
  for (int i = 0; i < plan->width * plan->height; i++) {
    const bool is_edge =
        edges.sites ? edges.sites[i] != 0
                    : tally_passes_threshold(plan, tally_luma(plan, plan->type, pixels, i));
    if (is_edge && (!kept || kept[i]))
      set_bit(plan, edges.mask, i % plan->width, i / plan->width);
  }
  return edges;
}
