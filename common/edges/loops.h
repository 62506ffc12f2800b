/* What the tasks that find edges on the CPU share. */
#pragma once

#include "common/base/parallel.h"
#include "common/edges/found.h"

enum { TALLY_BAND_ROWS = 64 /* in one task */ };

typedef struct {
  const TallyEdgePlan *plan;
  const void *pixels;
  const uint8_t *kept; /* or NULL */
  TallyEdges edges;
  /* The rest is Canny's. */
  uint16_t *blurred, *strengths;
  uint32_t histogram[TALLY_STRENGTH_BINS];
  GMutex histogram_lock;
  TallyHysteresis thresholds;
  uint32_t *weak, *strong;
} TallyEdgeWork;

/* Tasks of a TallyEdgeWork, for each instruction set. */
typedef struct {
  TallyTask smooth_band, measure_band, thin_band, select_band;
} TallyEdgeLoops;

extern const TallyEdgeLoops tally_edges_baseline, tally_edges_avx2;
