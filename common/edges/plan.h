/* From what a filter asks for to the numbers that find a picture's edges. */
#pragma once

#include "common/edges/edges.h"
#include "common/image/image.h"

/* Lumas and contrasts are from 0 to 1. */
typedef struct {
  TallyEdgeKind kind;
  double threshold; /* for bright and dark */
  double smoothing; /* a standard deviation, in pixels */
  double low, high; /* Canny's contrasts; NaN for automatic */
} TallyEdgeRequest;

/* The image is grey or RGB, and has at most G_MAXINT pixels. */
TallyEdgePlan tally_plan_edges(const TallyImageInfo *image, const TallyEdgeRequest *request);
