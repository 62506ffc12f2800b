/* What the kernels that stamp take. All pointers are to device memory. */
#pragma once

#include "common/stamps/folding.h"

enum {
  TALLY_ROW_THREADS = 256, /* that run along a row together */
  TALLY_UNFOLDING_THREADS = 64,
  TALLY_PATCH_WIDTH = 32,
  TALLY_PATCH_HEIGHT = 16, /* of the sources that one block stamps */
  TALLY_PATCH_THREADS = TALLY_PATCH_WIDTH * TALLY_PATCH_HEIGHT,
  TALLY_CLIPPING_MARGIN = TALLY_PATCH_WIDTH - 1, /* beside the cells, where clipped taps may fall */
  TALLY_NO_SLICE = 255,
};

/* A patch's sources in one slice. */
typedef struct {
  int index; /* of the patch, with its layers next to each other */
  int16_t sources, reach;
} TallyPatch;

/* All zero at first. */
typedef struct {
  uint32_t patches;
  int rows_from_top,
      rows_from_bottom; /* of the cells, down to the last that it lights and up to the first */
} TallySliceExtent;

typedef struct {
  TallyStamping plan;
  TallyRect cells;
  TallyRect around; /* the sources that can reach the cells */
  TallyEmitter *emitters;
  uint8_t *slices; /* of each emitter */
  uint64_t *sums;  /* differences along rows; a plane for each channel */
  TallyExposure *exposures;
  TallySliceExtent *extents;
  TallyPatch *patches; /* a list for each slice */
  int patch_count;     /* in all layers */
  int slice;
  int first_patch, most_patches; /* this launch's part of the slice's list */
  int shared_words;
  int band_rows, bands; /* that a patch's stamps are added up in, one at a time */
} TallyStampArguments;
