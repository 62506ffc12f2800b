/* Forward warping, shared by the CPU and the GPU.
 *
 * Each source lands on four cells. A first pass finds the nearest surface in each cell. A second
 * adds the sources in integers, those of that surface apart from those behind, which show where it
 * covers only part. */
#pragma once

#include "common/light/channels.h"
#include "common/light/sampling.h"

enum {
  TALLY_WARP_BITS = 6,
  TALLY_WARP_UNIT = 1 << TALLY_WARP_BITS, /* positions and nearness are in these parts of a pixel */
  TALLY_WARP_SURFACES = 2,                /* the nearest, and all behind it */
};

/* Whole pixels along each axis. */
typedef struct {
  int x, y;
} TallyWarpSteps;

typedef struct {
  TallyCoding coding, result_coding;
  int channels;
  TallyMapScale depth_scale;
  float focus, shift_x, shift_y; /* by depth */
  float flow_x, flow_y;          /* the scale of the flow map, if there is one */
  float nearness;                /* of depth 1, in pixels */
  TallyWarpSteps travel;         /* the farthest from its place that a source lands */
  bool sideways;                 /* nothing leaves its row */
  int fill_reach;                /* the steps of a hole's rays; 0 leaves holes transparent */
  TallyWarpSteps fill_span;      /* how far those take them */
  float scale, unit;             /* from light to integers, and from their weighted sums back */
} TallyWarp;

/* A tile's inputs and result. Either map may be NULL. */
typedef struct {
  TallyRect cells, pixels;
  const void *image;
  const float *depths, *flows;
  void *result;
} TallyWarpFrame;

/* The cells that sources land on: a tile's own, and those that may fill its holes. */
typedef struct {
  TallyRect rect;
  uint32_t *nearest; /* 0 where nothing lands */
  uint64_t *sums;    /* a plane for each channel of each surface */
  uint8_t *occupied; /* whether anything lands on each block of cells; NULL if rays are short */
} TallyLanding;

/* Where a source moves to. */
typedef struct {
  int x, y; /* in TALLY_WARP_UNIT */
  uint32_t nearness;
} TallyMovedPixel;

TALLY_INLINE float tally_finite_or_zero(float value) {
  return fabsf(value) < INFINITY ? value : 0;
}

/* Without a depth map, what moves more is taken to be nearer. */
TALLY_INLINE TallyMovedPixel tally_move_pixel(const TallyWarp *plan, const TallyWarpFrame *frame,
                                              int x, int y) {
  const size_t at = tally_rect_index(frame->pixels, x, y);
  const float depth = frame->depths ? tally_map_share(plan->depth_scale, frame->depths[at]) : 0;
  const float dx = frame->flows ? tally_finite_or_zero(frame->flows[2 * at]) * plan->flow_x
                                : plan->shift_x * (depth - plan->focus);
  const float dy = frame->flows ? tally_finite_or_zero(frame->flows[2 * at + 1]) * plan->flow_y
                                : plan->shift_y * (depth - plan->focus);
  const float nearness = frame->depths ? depth * plan->nearness : sqrtf(dx * dx + dy * dy);
  const TallyMovedPixel moved = {x * TALLY_WARP_UNIT + (int)rintf(dx * TALLY_WARP_UNIT),
                                 y * TALLY_WARP_UNIT + (int)rintf(dy * TALLY_WARP_UNIT),
                                 1 + (uint32_t)rintf(nearness * TALLY_WARP_UNIT)};
  return moved;
}

/* The weight on one of the four cells, or 0 if that is not in `rect`. */
TALLY_INLINE int tally_corner_weight(TallyMovedPixel moved, int corner, TallyRect rect, int *x,
                                     int *y) {
  const int right = moved.x & (TALLY_WARP_UNIT - 1), down = moved.y & (TALLY_WARP_UNIT - 1);
  *x = (moved.x >> TALLY_WARP_BITS) + (corner & 1);
  *y = (moved.y >> TALLY_WARP_BITS) + (corner >> 1);
  return tally_rect_contains(rect, *x, *y) ? (corner & 1 ? right : TALLY_WARP_UNIT - right) *
                                                 (corner >> 1 ? down : TALLY_WARP_UNIT - down)
                                           : 0;
}

/* The first of the planes that a source adds to. Shifts within a pixel of each other are one
 * surface. */
TALLY_INLINE uint64_t *tally_sums_for(const TallyWarp *plan, const TallyLanding *landing,
                                      TallyMovedPixel moved, size_t cell) {
  return landing->sums + cell +
         (landing->nearest[cell] - moved.nearness < TALLY_WARP_UNIT
              ? 0
              : plan->channels * tally_rect_area(landing->rect));
}

TALLY_INLINE uint64_t tally_warped_value(const TallyWarp *plan, TallyLight light, int channel) {
  return (uint64_t)tally_round_wide(tally_channel_of(&plan->coding, light, channel) * plan->scale);
}

/* The mean light of what landed, and how much of the cell that covers. */
TALLY_INLINE TallyLight tally_landed(const TallyWarp *plan, const TallyLanding *landing,
                                     size_t cell, float *covered) {
  TallyLight light = {{0, 0, 0, 0}};
  *covered = 0;
  for (int surface = 0; surface < TALLY_WARP_SURFACES && *covered < 1; surface++) {
    int64_t sums[TALLY_MAX_CHANNELS];
    TALLY_UNROLL
    for (int i = 0; i < TALLY_MAX_CHANNELS; i++)
      sums[i] =
          i < plan->channels
              ? (int64_t)landing
                    ->sums[(surface * plan->channels + i) * tally_rect_area(landing->rect) + cell]
              : 0;
    const float coverage = tally_coverage_of(&plan->coding, sums, plan->unit),
                taken = tally_clampf(coverage, 0, 1 - *covered);
    if (coverage > 0)
      light = tally_mix(light, 1, tally_light_of(&plan->coding, sums, plan->unit, coverage),
                        taken / coverage);
    *covered += taken;
  }
  return tally_mix(light, *covered > 0 ? 1 / *covered : 0, light, 0);
}

TALLY_INLINE TallyRect tally_grown_by(TallyRect rect, TallyWarpSteps by) {
  const TallyRect grown = {rect.x - by.x, rect.y - by.y, rect.width + 2 * by.x,
                           rect.height + 2 * by.y};
  return grown;
}

/* Of some of a frame's cells. */
TALLY_INLINE TallyRect tally_landing_rect(const TallyWarp *plan, const TallyWarpFrame *frame,
                                          TallyRect cells) {
  return tally_rect_intersect(tally_grown_by(cells, plan->fill_span), frame->pixels);
}

/* Those that can land on some cells. */
TALLY_INLINE TallyRect tally_sources_of(const TallyWarp *plan, const TallyWarpFrame *frame,
                                        TallyRect cells) {
  return tally_rect_intersect(tally_grown_by(cells, plan->travel), frame->pixels);
}
