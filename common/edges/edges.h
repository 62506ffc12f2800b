/* Edge pixels: those beyond a threshold, or Canny's.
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
  int faintest; /* by which an automatic `high` exceeds the quartile */
  int crisp;    /* the least bend of an edge that is no band or block in a smooth gradient */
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
TALLY_INLINE uint32_t tally_share_in_16_bits(float share) {
  return share >= 1 ? (uint32_t)TALLY_WHITE : share > 0 ? (uint32_t)rintf(share * TALLY_WHITE) : 0;
}

TALLY_INLINE uint32_t tally_sample16(const void *pixels, TallySampleType type, size_t index) {
  if (type == TALLY_F32)
    return tally_share_in_16_bits(((const float *)pixels)[index]);
  if (type == TALLY_F64)
    return tally_share_in_16_bits((float)((const double *)pixels)[index]);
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

TALLY_INLINE float tally_dot(TallyVector a, TallyVector b) {
  return a.x * b.x + a.y * b.y;
}

TALLY_INLINE float tally_length(TallyVector vector) {
  return sqrtf(tally_dot(vector, vector));
}

TALLY_INLINE uint16_t tally_strength(TallyVector gradient) {
  return (uint16_t)(int)tally_length(gradient);
}

/* Thresholds on strength. */
typedef struct {
  int low, high;
} TallyHysteresis;

typedef struct {
  int quartile, strongest; /* the lower quartile */
} TallyStrengthRanks;

/* From `count` bins, with `below` pixels before them. Over several runs, the highest of each holds.
 */
TALLY_INLINE TallyStrengthRanks tally_rank_strengths(const TallyEdgePlan *plan,
                                                     const uint32_t *histogram, int first,
                                                     int count, uint64_t below) {
  const uint64_t pixels = (uint64_t)plan->width * plan->height;
  TallyStrengthRanks ranks = {0, 0};
  TALLY_UNROLL_SOME
  for (int bin = first; bin < first + count; below += histogram[bin++]) {
    const int strength = bin << TALLY_STRENGTH_SHIFT;
    ranks.strongest = below < pixels ? strength : ranks.strongest;
    ranks.quartile = 4 * below < pixels ? strength : ranks.quartile;
  }
  return ranks;
}

enum {
  TALLY_ABOVE_NOISE =
      3, /* times the quartile, which 7% of pure noise exceeds; that makes no line */
  TALLY_FAINTEST_SHARE = 20 /* of the strongest edge; less would be JPEG's blocks in a clear sky */
};

/* Automatic thresholds lie above the noise, which the calmest quarter of the picture shows.
 * Half of the strongest edge always counts, and what is very faint beside it never does. */
TALLY_INLINE TallyHysteresis tally_choose_thresholds(const TallyEdgePlan *plan,
                                                     TallyStrengthRanks ranks) {
  const int automatic =
      tally_max(tally_clamp(TALLY_ABOVE_NOISE * ranks.quartile,
                            ranks.strongest / TALLY_FAINTEST_SHARE, ranks.strongest / 2),
                ranks.quartile + plan->faintest);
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
  int bend;           /* of the parabola through three strengths */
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
  TallyRidge ridge = {tally_gradient(plan, from.blurred, x, y), 0, 0, false, 0, {0, 0}};
  ridge.dx = tally_runs_across(ridge.gradient);
  ridge.dy = 1 - ridge.dx;
  if (x < ridge.dx || y < ridge.dy || x + ridge.dx >= plan->width || y + ridge.dy >= plan->height)
    return ridge;
  const int here = from.strengths[tally_pixel_at(plan, x, y)];
  const int rise = here - from.strengths[tally_pixel_at(plan, x - ridge.dx, y - ridge.dy)];
  const int fall = here - from.strengths[tally_pixel_at(plan, x + ridge.dx, y + ridge.dy)];
  ridge.is_peak = tally_is_peak(rise, fall);
  ridge.bend = rise + fall;
  const float offset = ridge.is_peak ? 0.5F * (float)(rise - fall) / (float)ridge.bend : 0;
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
