/* `texture` on the CPU: a tile is cut into blocks that fit a core's cache, one task each. */
#pragma once

#include "common/texture/window-plan.h"

enum {
  /* Histograms of this many neighbouring columns slide together, so that the updates of one need
   * not wait for each other. */
  TALLY_BLOCK_COLUMNS = 4,
  TALLY_BLOCK_ALIGNMENT = 8, /* a block's pitch is a multiple of those, and of the SIMD lanes */
  TALLY_MATCH_WINDOW = 9,    /* the widest whose matches about fit in registers */
  TALLY_BLOCK_SIDE = 120,    /* unless the window is large; with that one, it fills whole vectors */
};

typedef struct {
  const TallyWindowPlan *plan;
  const TallyTile *tile;
  int block_width, block_height;
} TallyTextureWork;

typedef struct {
  TallyRect cells;
  int pitch; /* the cells' width, rounded up */
  /* The pixels around that many cells. Where windows lie apart, it leaves out what is between them,
   * and its step is the window. */
  TallyRect plane;
  int step;
  uint16_t *levels;
  uint16_t *window;   /* room for the levels of one */
  uint16_t *bins;     /* a plane for each tap of each member of a group */
  uint64_t *words;    /* a plane of pitch × height for each word of each group */
  uint64_t *columns;  /* one sum for each column of the plane, or two for a window's rows */
  uint32_t *counters; /* TALLY_BLOCK_COLUMNS interleaved histograms */
  float *row;         /* one row of each band */
} TallyTextureBlock;

/* Lays out a task's block, and fills in its levels. */
gboolean tally_texture_block_init(TallyTextureBlock *block, const TallyTextureWork *work, int task,
                                  TallyWorker *worker);

/* Whether a pass's counts come from matching pairs, and not from histograms. */
static inline bool tally_suits_matching(const TallyWindowPlan *plan,
                                        const TallyHistogramPass *pass) {
  return plan->shape.step == 1 && plan->shape.group_size * pass->taps == 1 && pass->increments &&
         plan->shape.window <= TALLY_MATCH_WINDOW;
}

size_t tally_windows_worker_scratch(const TallyWindowPlan *plan);
double tally_windows_nanoseconds_per_cell(const TallyWindowPlan *plan);
void tally_windows_tuned(const void *plan, const TallyTile *tile, TallyTeam *team);

/* Tasks of a TallyTextureWork, for each instruction set. */
typedef struct {
  TallyTask texture_block;
} TallyTextureLoops;

extern const TallyTextureLoops tally_texture_baseline, tally_texture_avx2;
