/* What the launch code passes to the kernels of edges. All pointers are to device memory. */
#pragma once

#include "common/edges/levelling.h"
#include "common/image/layout.h"

enum {
  TALLY_EDGE_THREADS = 256,
  TALLY_COUNTING_THREADS = 1024,
  TALLY_EDGE_WIDTH = 64,
  TALLY_EDGE_HEIGHT = 64, /* of what one block smooths, with a pixel of halo */
  TALLY_THIN_ROWS = 8,    /* for each thread */
  TALLY_LINK_WORDS = 4,
  TALLY_LINK_ROWS = 30, /* of the piece that a warp grows */
};

/* Pitches in shared memory are an odd number of words, so that a column's values are in different
 * banks. */
enum { TALLY_SMOOTH_PITCH = TALLY_EDGE_WIDTH + 2 };

TALLY_INLINE int tally_luma_pitch(int radius) {
  return TALLY_EDGE_WIDTH + 2 * (radius | 1);
}

/* What Canny's kernels tell later ones, and the host. */
typedef struct {
  uint32_t histogram[TALLY_STRENGTH_BINS];
  TallyHysteresis thresholds;
  int last_growth; /* the latest round of hysteresis that changed anything */
} TallyCannyState;

/* One struct serves every kernel, since each step reads what earlier ones wrote. */
typedef struct {
  /* The caller gives these. */
  TallyEdgePlan plan;
  const void *pixels;
  const uint8_t *kept; /* or NULL */
  void *workspace;     /* of tally_canny_workspace_size(); it is free again once the mask is made */
  uint32_t *mask;      /* gets a bit for each pixel */
  uint32_t *row_counts; /* zeros, which get the number of edge pixels in each row */

  uint32_t *sites; /* as in TallyEdges */
  uint16_t *blurred, *strengths;
  uint8_t *horizontal; /* whether the gradient is nearer to that axis */
  uint32_t *weak, *strong;
  int *growths; /* the latest round in which each piece of the mask grew */
  TallyCannyState *state;
  int round; /* of hysteresis */
} TallyEdgeArguments;

typedef struct {
  TallyEdgePlan plan;
  const uint32_t *mask;
  TallyLayout map;
} TallyEdgeMapArguments;

enum { TALLY_LUMA_EXTENT_THREADS = 128 };

typedef struct {
  TallyLumaReader reader;
  const void *pixels;
  size_t count;
  int part_count;
  TallyLumaExtent *parts; /* one for each block */
  TallyLumaExtent *extent;
} TallyLumaExtentArguments;

enum {
  TALLY_GAP_WIDTH = 64,
  TALLY_GAP_HEIGHT = 32, /* of the patch that a block fills; a row to each lane of a warp */
  /* With the column before the patch, and padding that puts a diagonal in different banks. */
  TALLY_GAP_PITCH = TALLY_GAP_WIDTH + 3,
  TALLY_GAP_CELLS = TALLY_GAP_PITCH * (TALLY_GAP_HEIGHT + 1),
};

typedef struct {
  TallyLumaReader reader;
  TallySampleRange range;
  const void *pixels;
  int width, height;
  TallyLevelledPlanes planes;
  /* Of the patches whose gaps one launch fills, counted from the pass's own corner. */
  bool backwards;
  int diagonal, first_row;
} TallyLevellingArguments;

typedef struct {
  TallyLumaReader reader;
  const void *pixels;
  const uint8_t *kept; /* or NULL */
  int count;
  uint8_t *mask;
} TallyLevelledMaskArguments;
