/* `texture` on the CPU: a tile is cut into blocks that fit a core's cache, one task each. */
#pragma once

#include "common/texture/window-plan.h"

/* Histograms of this many neighbouring columns slide together, so that the updates of one need not
 * wait for each other. A block's width is a multiple of it, and of the SIMD lanes. */
enum { TALLY_BLOCK_COLUMNS = 4, TALLY_BLOCK_SIDE = 128 /* unless the window is large */ };

typedef struct {
  const TallyWindowPlan *plan;
  const TallyTile *tile;
  int block_width, block_height;
} TallyTextureWork;

typedef struct {
  TallyRect cells;
  int pitch;       /* the cells' width, rounded up */
  TallyRect plane; /* the pixels around that many cells */
  uint16_t *levels;
  uint16_t *bins;     /* a plane for each tap of each member of a group */
  uint64_t *words;    /* a plane of pitch × height for each word of each group */
  uint64_t *columns;  /* one or two sums for each column of the plane */
  uint32_t *counters; /* TALLY_BLOCK_COLUMNS interleaved histograms */
  float *row;         /* one row of each band */
} TallyTextureBlock;

gboolean tally_texture_block_init(TallyTextureBlock *block, const TallyTextureWork *work, int task,
                                  TallyWorker *worker);

size_t tally_windows_worker_scratch(const TallyWindowPlan *plan);
double tally_windows_nanoseconds_per_cell(const TallyWindowPlan *plan);
void tally_windows_tuned(const void *plan, const TallyTile *tile, TallyTeam *team);

/* Tasks of a TallyTextureWork, for each instruction set. */
typedef struct {
  TallyTask texture_block;
} TallyTextureLoops;

extern const TallyTextureLoops tally_texture_baseline, tally_texture_avx2;
