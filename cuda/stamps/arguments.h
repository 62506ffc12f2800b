/* What the kernels that stamp take. All pointers are to device memory. */
#pragma once

#include "common/stamps/column-run.h"
#include "common/stamps/stamps.h"

enum {
  TALLY_ROW_THREADS = 256, /* that run along a row together */
  TALLY_CLEARING_THREADS = 256,
  TALLY_CONVOLVING_THREADS = 128,
  TALLY_COLUMN_CELLS = 8, /* that one of them sums */
  TALLY_CONVOLVED_HEIGHT = TALLY_COLUMN_CELLS * TALLY_CONVOLVING_THREADS / 32, /* of a block */
  TALLY_PATCH_WIDTH = 32,
  TALLY_PATCH_HEIGHT = 16, /* of the sources that one block stamps */
  TALLY_PATCH_THREADS = TALLY_PATCH_WIDTH * TALLY_PATCH_HEIGHT,
  TALLY_CLIPPING_MARGIN = TALLY_PATCH_WIDTH - 1, /* beside the cells, where clipped taps may fall */
  TALLY_PAGE_WIDTH = 32,
  TALLY_PAGE_HEIGHT = 16,
  TALLY_PAGE_CELLS = TALLY_PAGE_WIDTH * TALLY_PAGE_HEIGHT,
  TALLY_ROW_WARPS = TALLY_ROW_THREADS / TALLY_PAGE_WIDTH,
  TALLY_TASK_WORDS = 2, /* of shared memory, before the sums */
  TALLY_NO_SLICE = 255,
};

typedef uint64_t TallySliceSet; /* a bit for each */

typedef struct {
  TallySliceSet slices; /* whose sources here reach the cells */
  int index;            /* with its layers next to each other */
} TallyPatch;

/* A patch's sources in one slice. */
typedef struct {
  int16_t sources, reach;
} TallyPatchSlice;

/* All zero at first. */
typedef struct {
  TallySliceSet round_slices; /* those of the round in hand, up to the last */
  int last_round;
  uint32_t patches, tasks_taken;
  uint32_t pages_of_slice[TALLY_MAX_SLICES];
  uint32_t pages_taken[TALLY_MAX_SLICES]; /* in each round */
} TallyStampCounts;

/* Differences along rows, kept only where a slice has light. */
typedef struct {
  int across, down;   /* places for a page; the first column lies left of the cells */
  TallySliceSet *lit; /* at each place */
  int *numbers;       /* of the page at each place, for each slice */
  uint64_t *sums;     /* in each page, a plane for each channel */
  int capacity;       /* in pages */
} TallyPages;

typedef struct {
  uint64_t of[TALLY_MAX_CHANNELS];
} TallyChannelSums;

/* In the shared memory of a block that runs along a row. Two of each take turns, so that one
 * barrier is enough. */
typedef struct {
  TallyChannelSums of_warps[2][TALLY_ROW_WARPS];
  TallyChannelSums of_row[2][TALLY_MAX_SLICES]; /* so far */
} TallyRowTotals;

typedef struct {
  TallyStamping plan;
  bool folded; /* its taps are only the stamps' quarters */
  TallyRect cells;
  TallyRect around; /* the sources that can reach the cells */
  TallyEmitter *emitters;
  uint8_t *slices; /* of each emitter */
  TallyStampCounts *counts;
  TallyPages pages;
  TallyExposure *exposures; /* between rounds */
  TallyPatch *patches;      /* those that light any cell */
  TallyPatchSlice *patch_slices;
  int patch_count;               /* in all layers */
  int round, most_rounds;        /* each takes as many slices as there are pages for */
  int first_patch, most_patches; /* this launch's part of the list */
  int parts;                     /* that the rows which a patch reaches are shared out in */
  int shared_words;
} TallyStampArguments;

typedef struct {
  TallyStamping plan; /* of its tables, only the stamps are on the device */
  TallyRect cells, around;
  int channels;          /* that are summed */
  int64_t even_coverage; /* of every cell, if that is not among them */
  const TallyColumnRun *runs;
  int first_runs[TALLY_MAX_CHANNELS]; /* of each plane, and then their end */
  uint64_t *running_sums;             /* of `around` */
  uint64_t *sums;                     /* a plane of the cells for each channel */
  int blocks_per_channel;
  int first_block; /* of this launch */
} TallyConvolvingArguments;
