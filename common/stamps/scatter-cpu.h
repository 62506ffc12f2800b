/* The `scatter` stage on CPU threads. Each task owns a block of the sums, so none meet. */
#pragma once

#include "common/engine/stage.h"
#include "common/stamps/stamps.h"

enum { TALLY_SCATTER_ROWS = 32, TALLY_SCATTER_COLUMNS = 4096 /* at most */ };

typedef struct {
  uint64_t values[4];
  int x, stamp;
} TallyListed;

/* A row's sources that give any light, by slice and then from left to right. */
typedef struct {
  TallyListed *sources;
  int starts[TALLY_MAX_SLICES + 1];
  int reaches[TALLY_MAX_SLICES];
} TallySourceRow;

/* Sums are kept column by column, so a tap is the same number of bytes away in any block. */
typedef struct {
  int32_t offset, weight;
} TallyPlacedTap;

TALLY_INLINE int32_t tally_tap_offset(int dx, int dy) {
  return (dx * TALLY_SCATTER_ROWS + dy) * (int)sizeof(uint64_t);
}

typedef struct {
  const TallyScatter *plan;
  TallyFrame frame;
  TallyRect around; /* the sources that can reach the cells */
  TallyBlurs blurs;
  TallyListed *sources;
  TallySourceRow *rows;
  TallyPlacedTap *taps;
  int block_width;
  const TallyTeam *team;
} TallyScatterWork;

size_t tally_scatter_worker_scratch(const TallyScatter *plan);
void tally_scatter_tuned(const void *context, const TallyTile *tile, TallyTeam *team);

/* Tasks of a TallyScatterWork or TallyGatherWork, for each instruction set. */
typedef struct {
  TallyTask read_blurs, snap_blurs, list_sources, scatter_block, gather_block;
} TallySplatLoops;

extern const TallySplatLoops tally_splat_baseline, tally_splat_avx2;
