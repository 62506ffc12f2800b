/* What the tasks of the `warp` stage share on the CPU. */
#pragma once

#include "common/base/arena.h"
#include "common/base/parallel.h"
#include "common/warp/filling.h"

static inline TallyLanding tally_lay_out_landing(const TallyWarp *plan, TallyRect rect,
                                                 TallyArena *arena) {
  const size_t cells = tally_rect_area(rect);
  TallyLanding landing = {.rect = rect};
  landing.sums =
      tally_arena_take(arena, cells * TALLY_WARP_SURFACES * plan->channels, sizeof(uint64_t));
  landing.nearest = tally_arena_take(arena, cells, sizeof(uint32_t));
  if (tally_has_long_rays(plan))
    landing.occupied =
        tally_arena_take(arena, tally_rect_area(tally_landing_blocks(plan, rect)), 1);
  return landing;
}

static inline size_t tally_landing_size(const TallyWarp *plan, TallyRect rect) {
  TallyArena arena = {NULL, 0};
  tally_lay_out_landing(plan, rect, &arena);
  return arena.used;
}

typedef struct {
  TallyWarp plan;
  TallyWarpFrame frame;
  TallyLanding landing;
  int band_rows;
} TallyWarpWork;

/* Tasks of a TallyWarpWork, for each instruction set. */
typedef struct {
  TallyTask land_band;
  TallyTask mark_blocks; /* a row of them */
  TallyTask show_row;
  TallyTask warp_row; /* all three, if nothing leaves its row */
} TallyWarpLoops;

extern const TallyWarpLoops tally_warp_baseline, tally_warp_avx2;
