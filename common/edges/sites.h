/* Where exactly Canny's edges lie, with strokes reduced to their centre lines. Shared by the CPU
 * and the GPU. */
#pragma once

#include "common/edges/edges.h"

enum {
  TALLY_ORIENTATIONS = 256, /* in half a turn */
  TALLY_SUBPIXEL_BITS = 6,
  TALLY_CRISP_SITE = 1 << 25, /* is set in its word if it has the plan's `crisp` bend */
};

/* The direction of a normal, within a third of a degree. */
TALLY_INLINE uint32_t tally_orientation(TallyVector normal) {
  const float across = fabsf(normal.x), down = fabsf(normal.y);
  const float slope = across > down ? down / across : across / down;
  const float eighth = slope * (64 + 22.25F * (1 - slope));
  const float quarter = across > down ? eighth : 128 - eighth;
  return (uint32_t)(int)rintf((normal.x < 0) == (normal.y < 0) ? quarter : 256 - quarter) %
         TALLY_ORIENTATIONS;
}

/* Where exactly an edge lies. Its word is not 0, and holds the orientation and the offset
 * from the pixel's centre. Of several sites in one pixel the highest word stays. */
typedef struct {
  int x, y;
  uint32_t word;
} TallySite;

TALLY_INLINE int tally_site_orientation(uint32_t word) {
  return (int)(word >> 16 & 0xFF);
}

TALLY_INLINE int tally_site_dx(uint32_t word) {
  return (int8_t)(word & 0xFF);
}

TALLY_INLINE int tally_site_dy(uint32_t word) {
  return (int8_t)(word >> 8 & 0xFF);
}

TALLY_INLINE TallySite tally_site_near(const TallyEdgePlan *plan, int x, int y, TallyVector offset,
                                       TallyVector normal) {
  const int unit = 1 << TALLY_SUBPIXEL_BITS;
  const int fine_x = x * unit + (int)rintf(offset.x * (float)unit),
            fine_y = y * unit + (int)rintf(offset.y * (float)unit);
  TallySite site = {tally_clamp((fine_x + unit / 2) >> TALLY_SUBPIXEL_BITS, 0, plan->width - 1),
                    tally_clamp((fine_y + unit / 2) >> TALLY_SUBPIXEL_BITS, 0, plan->height - 1),
                    0};
  site.word = 1U << 24 | tally_orientation(normal) << 16 | ((fine_y - site.y * unit) & 0xFF) << 8 |
              ((fine_x - site.x * unit) & 0xFF);
  return site;
}

/* An edge that faces one this many times as strong is its halo, from sharpening or from noise. */
#define TALLY_HALO 3.0F

/* The far side of a stroke. */
typedef struct {
  float width; /* HUGE_VALF if there is none */
  TallyVector gap, gradient;
} TallyFacingEdge;

/* The first within a stroke's width, going one `way` along the ridge's axis. */
TALLY_INLINE TallyFacingEdge tally_facing_edge(const TallyEdgePlan *plan, TallyGradients from,
                                               const uint32_t *edges, int x, int y,
                                               const TallyRidge *own, int way) {
  const float length = tally_length(own->gradient);
  const int reach =
      (int)(plan->stroke_width * length / fabsf(own->dx ? own->gradient.x : own->gradient.y) + 1);
  for (int steps = 1; steps <= reach; steps++) {
    const int dx = way * steps * own->dx, dy = way * steps * own->dy;
    if (!tally_mask_has(plan, edges, x + dx, y + dy))
      continue;
    const TallyRidge other = tally_ridge(plan, from, x + dx, y + dy);
    const TallyVector gap = {(float)dx + other.offset.x - own->offset.x,
                             (float)dy + other.offset.y - own->offset.y};
    const TallyFacingEdge edge = {fabsf(tally_dot(gap, own->gradient)) / length, gap,
                                  other.gradient};
    const float other_length = tally_length(other.gradient);
    if (tally_dot(own->gradient, other.gradient) <= -0.9F * length * other_length &&
        edge.width <= plan->stroke_width && TALLY_HALO * other_length >= length)
      return edge;
  }
  const TallyFacingEdge none = {HUGE_VALF, {0, 0}, {0, 0}};
  return none;
}

/* Of stripes as wide as their gaps the dark ones are the strokes, or noise would choose. In pixels.
 */
#define TALLY_INK_BIAS 0.25F

/* The edge itself, or the middle of the stroke if an edge across faces it. A halo's word is 0. */
TALLY_INLINE TallySite tally_site_of(const TallyEdgePlan *plan, TallyGradients from,
                                     const uint32_t *edges, int x, int y) {
  const TallyRidge own = tally_ridge(plan, from, x, y);
  const int uphill = (own.dx ? own.gradient.x : own.gradient.y) > 0 ? 1 : -1;
  const TallyFacingEdge bright = tally_facing_edge(plan, from, edges, x, y, &own, uphill),
                        dark = tally_facing_edge(plan, from, edges, x, y, &own, -uphill);
  /* Where there is neither, the gap and the gradient are 0. */
  const TallyFacingEdge other = bright.width + TALLY_INK_BIAS < dark.width ? bright : dark;
  if (tally_length(other.gradient) > TALLY_HALO * tally_length(own.gradient)) {
    const TallySite none = {x, y, 0};
    return none;
  }
  const TallyVector middle = {own.offset.x + 0.5F * other.gap.x, own.offset.y + 0.5F * other.gap.y};
  const TallyVector normal = {own.gradient.x - other.gradient.x, own.gradient.y - other.gradient.y};
  TallySite site = tally_site_near(plan, x, y, middle, normal);
  if (own.bend >= plan->crisp)
    site.word |= TALLY_CRISP_SITE;
  return site;
}
