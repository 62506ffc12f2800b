/* The `hough` stage by its definition: a pixel at a time, and one step after another. */
#include "common/lines/picking.h"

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

void tally_hough_reference(const void *plan, const TallyTile *tile) {
  const TallyHough *hough = &((const TallyHoughPlan *)plan)->hough;
  const TallyEdgePlan *edges = &hough->edges;
  const uint8_t *kept = tile->inputs[1];
  g_autofree uint32_t *sites =
      edges->kind == TALLY_EDGES_CANNY ? find_sites(edges, tile->inputs[0]) : NULL;
  g_autofree uint32_t *mask = g_new0(uint32_t, tally_mask_words(edges));
  g_autofree uint32_t *accumulator = g_new0(uint32_t, tally_cell_at(hough, hough->angle_count, 0));
  for (int i = 0; i < edges->width * edges->height; i++) {
    if ((kept && !kept[i]) ||
        !(sites
              ? sites[i] != 0
              : tally_passes_threshold(edges, tally_luma(edges, edges->type, tile->inputs[0], i))))
      continue;
    const TallyPoint point = tally_point(edges, sites, i % edges->width, i / edges->width);
    set_bit(edges, mask, i % edges->width, i / edges->width);
    for (int angle = 0; angle < hough->angle_count; angle++)
      accumulator[tally_cell_for(hough, angle, point)] +=
          tally_votes_at(hough, &hough->angles[angle], point);
  }

  g_autoptr(GArray) peaks = g_array_new(FALSE, FALSE, sizeof(TallyPeak));
  for (int angle = 0; hough->max_lines > 0 && angle < hough->angle_count; angle++)
    for (int row = 0; row < hough->rows; row++) {
      TallyPeak peak;
      if (accumulator[tally_cell_at(hough, angle, row)] > 0 &&
          tally_find_peak(hough, accumulator, angle, row, &peak))
        g_array_append_val(peaks, peak);
    }
  tally_pick_lines(plan, (TallyVoters){mask, sites}, accumulator, peaks, tile->result);
}
