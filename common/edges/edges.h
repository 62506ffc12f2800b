/* Edge pixels: those beyond a threshold, or Canny's, with strokes reduced to their centre lines.
 * Shared by the CPU and the GPU. Planes are whole images, row by row. */
#pragma once

#include "common/image/srgb.h"

#include <math.h>

typedef enum { TALLY_EDGES_CANNY, TALLY_EDGES_BRIGHT, TALLY_EDGES_DARK } TallyEdgeKind;

enum {
  TALLY_WHITE = 65535,
  TALLY_MAX_BLUR_RADIUS = 30,
  TALLY_BLUR_BITS = 14,
  TALLY_STRENGTH_SHIFT = 4, /* from a strength to its bin in the histogram */
  TALLY_STRENGTH_BINS = 1 << (16 - TALLY_STRENGTH_SHIFT),
  TALLY_ORIENTATIONS = 256, /* in half a turn */
  TALLY_SUBPIXEL_BITS = 6,
};

typedef struct {
  TallyEdgeKind kind;
  int width, height;
  int mask_pitch; /* 32-bit words in a row of a bit mask; bit 0 is the leftmost */
  TallySampleType type;
  int bands, red, green, blue, alpha;
  bool premultiplied;
  int threshold; /* on luma, for bright and dark */
  int radius;
  uint16_t weights[TALLY_MAX_BLUR_RADIUS + 1]; /* from the middle out */
  int low, high;                               /* on strength; −1 for automatic */
  int faintest;                                /* the least automatic `high` */
  float stroke_width;
} TallyEdgePlan;

TALLY_INLINE size_t tally_pixel_at(const TallyEdgePlan *plan, int x, int y) {
  return (size_t)y * plan->width + x;
}

TALLY_INLINE size_t tally_mask_words(const TallyEdgePlan *plan) {
  return (size_t)plan->mask_pitch * plan->height;
}

TALLY_INLINE size_t tally_word_at(const TallyEdgePlan *plan, int x, int y) {
  return (size_t)y * plan->mask_pitch + (x >> 5);
}

TALLY_INLINE bool tally_mask_has(const TallyEdgePlan *plan, const uint32_t *mask, int x, int y) {
  return (unsigned)x < (unsigned)plan->width && (unsigned)y < (unsigned)plan->height &&
         (mask[tally_word_at(plan, x, y)] >> (x & 31) & 1);
}

/* An edge map is white on black. */
TALLY_INLINE uint8_t tally_edge_map_sample(const uint32_t *mask_row, int x) {
  return mask_row[x >> 5] >> (x & 31) & 1 ? UINT8_MAX : 0;
}

/* From 0 to TALLY_WHITE; NaN and negative values are black. */
TALLY_INLINE uint32_t tally_sample16(const void *pixels, TallySampleType type, size_t index) {
  if (tally_type_is_float(type)) {
    const float value =
        type == TALLY_F32 ? ((const float *)pixels)[index] : (float)((const double *)pixels)[index];
    return value >= 1  ? (uint32_t)TALLY_WHITE
           : value > 0 ? (uint32_t)rintf(value * TALLY_WHITE)
                       : 0;
  }
  const int64_t stored = tally_load_integer(pixels, type, index);
  const uint32_t value = stored > 0 ? (uint32_t)stored << (tally_type_lowest(type) < 0) : 0;
  return tally_type_size(type) == 1   ? value * 257
         : tally_type_size(type) == 2 ? value
                                      : value >> 16;
}

/* Over a ground that is no edge: for Canny mid-grey, on which both dark and light ink show. */
TALLY_INLINE int tally_luma(const TallyEdgePlan *plan, TallySampleType type, const void *pixels,
                            size_t index) {
  const size_t first = index * plan->bands;
  uint32_t luma = tally_sample16(pixels, type, first + plan->red);
  if (plan->red != plan->green)
    luma = (TALLY_LUMA_RED * luma +
            TALLY_LUMA_GREEN * tally_sample16(pixels, type, first + plan->green) +
            TALLY_LUMA_BLUE * tally_sample16(pixels, type, first + plan->blue) + 32768) >>
           16;
  if (plan->alpha == TALLY_NO_BAND)
    return (int)luma;
  const uint32_t alpha = tally_sample16(pixels, type, first + plan->alpha);
  const uint32_t ground = plan->kind == TALLY_EDGES_CANNY  ? TALLY_WHITE / 2
                          : plan->kind == TALLY_EDGES_DARK ? TALLY_WHITE
                                                           : 0;
  if (plan->premultiplied)
    return tally_min((int)(luma + ground * (TALLY_WHITE - alpha) / TALLY_WHITE), TALLY_WHITE);
  return (int)((luma * alpha + ground * (TALLY_WHITE - alpha)) / TALLY_WHITE);
}

TALLY_INLINE bool tally_passes_threshold(const TallyEdgePlan *plan, int luma) {
  return (luma >= plan->threshold) == (plan->kind == TALLY_EDGES_BRIGHT);
}

/* Along a line of `count` values that are `stride` apart, repeating the ends. */
TALLY_INLINE uint16_t tally_blur(const TallyEdgePlan *plan, const uint16_t *line, size_t stride,
                                 int count, int at) {
  uint32_t sum = (1 << (TALLY_BLUR_BITS - 1)) + (uint32_t)plan->weights[0] * line[at * stride];
  for (int i = 1; i <= plan->radius; i++)
    sum += plan->weights[i] * (uint32_t)(line[tally_max(at - i, 0) * stride] +
                                         line[tally_min(at + i, count - 1) * stride]);
  return (uint16_t)(sum >> TALLY_BLUR_BITS);
}

typedef struct {
  float x, y;
} TallyVector;

/* Scharr's weights, whose direction is truer than Sobel's. */
TALLY_INLINE TallyVector tally_gradient_between(const uint16_t *above, const uint16_t *row,
                                                const uint16_t *below, int left, int x, int right) {
  const int across =
      3 * (above[right] - above[left] + below[right] - below[left]) + 10 * (row[right] - row[left]);
  const int down =
      3 * (below[left] - above[left] + below[right] - above[right]) + 10 * (below[x] - above[x]);
  const TallyVector gradient = {(float)across * (1.0F / 32), (float)down * (1.0F / 32)};
  return gradient;
}

TALLY_INLINE TallyVector tally_gradient(const TallyEdgePlan *plan, const uint16_t *blurred, int x,
                                        int y) {
  return tally_gradient_between(
      blurred + tally_pixel_at(plan, 0, tally_max(y - 1, 0)), blurred + tally_pixel_at(plan, 0, y),
      blurred + tally_pixel_at(plan, 0, tally_min(y + 1, plan->height - 1)), tally_max(x - 1, 0), x,
      tally_min(x + 1, plan->width - 1));
}

TALLY_INLINE float tally_length(TallyVector vector) {
  return sqrtf(vector.x * vector.x + vector.y * vector.y);
}

TALLY_INLINE uint16_t tally_strength(TallyVector gradient) {
  return (uint16_t)(int)tally_length(gradient);
}

/* Thresholds on strength. */
typedef struct {
  int low, high;
} TallyHysteresis;

typedef struct {
  int median, upper, strongest; /* `upper` has an eighth of the picture above it */
} TallyStrengthRanks;

/* From `count` bins, with `below` pixels before them. Over several runs, the highest of each holds.
 */
TALLY_INLINE TallyStrengthRanks tally_rank_strengths(const TallyEdgePlan *plan,
                                                     const uint32_t *histogram, int first,
                                                     int count, uint64_t below) {
  const uint64_t pixels = (uint64_t)plan->width * plan->height;
  TallyStrengthRanks ranks = {0, 0, 0};
  TALLY_UNROLL_SOME
  for (int bin = first; bin < first + count; below += histogram[bin++]) {
    const int strength = bin << TALLY_STRENGTH_SHIFT;
    ranks.strongest = below < pixels ? strength : ranks.strongest;
    ranks.median = 2 * below < pixels ? strength : ranks.median;
    ranks.upper = 8 * below < 7 * pixels ? strength : ranks.upper;
  }
  return ranks;
}

/* Automatic thresholds lie well above the noise, which the median measures, and keep about the
 * strongest eighth of the picture; but half of the strongest edge always counts. */
TALLY_INLINE TallyHysteresis tally_choose_thresholds(const TallyEdgePlan *plan,
                                                     TallyStrengthRanks ranks) {
  const int automatic = tally_max(tally_clamp(tally_max(ranks.upper, 4 * ranks.median),
                                              ranks.strongest / 12, ranks.strongest / 2),
                                  plan->faintest);
  TallyHysteresis chosen = {plan->low,
                            plan->high >= 0 ? plan->high : tally_max(automatic, plan->low)};
  if (chosen.low < 0)
    chosen.low = chosen.high / 2;
  chosen.low = tally_max(chosen.low, 1);
  chosen.high = tally_max(chosen.high, chosen.low);
  return chosen;
}

typedef struct {
  const uint16_t *blurred, *strengths;
} TallyGradients;

/* A pixel where strength peaks, along whichever axis is nearer to the gradient. */
typedef struct {
  TallyVector gradient;
  int dx, dy; /* that axis */
  bool is_peak;
  TallyVector offset; /* of the parabola's top from the pixel's centre */
} TallyRidge;

TALLY_INLINE bool tally_runs_across(TallyVector gradient) {
  return fabsf(gradient.x) >= fabsf(gradient.y);
}

/* Of two equal strengths, the first is the peak. */
TALLY_INLINE bool tally_is_peak(int rise, int fall) {
  return rise > 0 && fall >= 0;
}

TALLY_INLINE TallyRidge tally_ridge(const TallyEdgePlan *plan, TallyGradients from, int x, int y) {
  TallyRidge ridge = {tally_gradient(plan, from.blurred, x, y), 0, 0, false, {0, 0}};
  ridge.dx = tally_runs_across(ridge.gradient);
  ridge.dy = 1 - ridge.dx;
  if (x < ridge.dx || y < ridge.dy || x + ridge.dx >= plan->width || y + ridge.dy >= plan->height)
    return ridge;
  const int here = from.strengths[tally_pixel_at(plan, x, y)];
  const int rise = here - from.strengths[tally_pixel_at(plan, x - ridge.dx, y - ridge.dy)];
  const int fall = here - from.strengths[tally_pixel_at(plan, x + ridge.dx, y + ridge.dy)];
  ridge.is_peak = tally_is_peak(rise, fall);
  const float offset = ridge.is_peak ? 0.5F * (float)(rise - fall) / (float)(rise + fall) : 0;
  ridge.offset.x = offset * (float)ridge.dx;
  ridge.offset.y = offset * (float)ridge.dy;
  return ridge;
}

/* The seeds in a word, spread along the runs of `allowed` that they touch. */
TALLY_INLINE uint32_t tally_fill_runs(uint32_t seeds, uint32_t allowed) {
  uint32_t up = allowed, down = allowed;
  seeds &= allowed;
  for (int reach = 1; reach < 32; reach *= 2) {
    seeds |= (up & seeds << reach) | (down & seeds >> reach);
    up &= up << reach;
    down &= down >> reach;
  }
  return seeds;
}

/* One word of hysteresis: the weak pixels that its own and its neighbours' strong ones reach. */
TALLY_INLINE uint32_t tally_grow_word(const TallyEdgePlan *plan, const uint32_t *strong,
                                      uint32_t weak, int word, int y) {
  uint32_t near = 0;
  for (int row = tally_max(y - 1, 0); row <= tally_min(y + 1, plan->height - 1); row++) {
    const uint32_t *at = strong + (size_t)row * plan->mask_pitch + word;
    near |= at[0] | at[0] << 1 | at[0] >> 1 | (word > 0 ? at[-1] >> 31 : 0) |
            (word + 1 < plan->mask_pitch ? at[1] << 31 : 0);
  }
  return tally_fill_runs(near, weak);
}

/* The direction of a normal, within a third of a degree. */
TALLY_INLINE uint32_t tally_orientation(TallyVector normal) {
  const float across = fabsf(normal.x), down = fabsf(normal.y);
  const float slope = across > down ? down / across : across / down;
  const float eighth = slope * (64 + 22.25F * (1 - slope));
  const float quarter = across > down ? eighth : 128 - eighth;
  return (uint32_t)(int)rintf((normal.x < 0) == (normal.y < 0) ? quarter : 256 - quarter) %
         TALLY_ORIENTATIONS;
}

/* Where exactly an edge lies. Its word is never 0, and holds the orientation and the offset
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

/* The edge itself, or the middle of the stroke if the nearest edge across faces it. */
TALLY_INLINE TallySite tally_site_of(const TallyEdgePlan *plan, TallyGradients from,
                                     const uint32_t *edges, int x, int y) {
  const TallyRidge own = tally_ridge(plan, from, x, y);
  const float length = tally_length(own.gradient);
  const int reach =
      (int)(plan->stroke_width * length / fabsf(own.dx ? own.gradient.x : own.gradient.y) + 1);
  for (int turn = 2; turn <= 2 * reach + 1; turn++) {
    const int steps = turn & 1 ? turn / 2 : -turn / 2;
    const int other_x = x + steps * own.dx, other_y = y + steps * own.dy;
    if (!tally_mask_has(plan, edges, other_x, other_y))
      continue;
    const TallyRidge other = tally_ridge(plan, from, other_x, other_y);
    const TallyVector gap = {(float)(other_x - x) + other.offset.x - own.offset.x,
                             (float)(other_y - y) + other.offset.y - own.offset.y};
    const float facing = own.gradient.x * other.gradient.x + own.gradient.y * other.gradient.y;
    if (facing > -0.9F * length * tally_length(other.gradient) ||
        fabsf(gap.x * own.gradient.x + gap.y * own.gradient.y) > plan->stroke_width * length)
      continue;
    const TallyVector middle = {own.offset.x + 0.5F * gap.x, own.offset.y + 0.5F * gap.y};
    const TallyVector normal = {own.gradient.x - other.gradient.x,
                                own.gradient.y - other.gradient.y};
    return tally_site_near(plan, x, y, middle, normal);
  }
  return tally_site_near(plan, x, y, own.offset, own.gradient);
}
