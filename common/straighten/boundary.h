/* Follows a boundary between two colours across a picture's strips, and fits a line to it. */
#pragma once

#include "common/straighten/contrasts.h"
#include "common/straighten/regression.h"

/* A boundary is looked for this many rows on each side of its line. */
enum { TALLY_BOUNDARY_WANDER = 4 };

typedef struct {
  TallyFittedLine line;
  TallyContrast change; /* the sum of the votes along it */
  /* What tracing finds. Shares are of the strips that are seen. */
  double coverage;  /* the share in which it lies near its line */
  double span;      /* the share that those stretch over, gaps included */
  double roughness; /* how far they stray, in rows */
} TallyBoundary;

/* Moves the line to where the colour changes fastest. */
void tally_trace_boundary(const TallyContrasts *grid, TallyBoundary *boundary);

/* Where the change begins, seen from above. In haze that is the farthest land, which is more nearly
 * level than the ridge in front of it that has the most contrast. */
TallyBoundary tally_trace_skyline(const TallyContrasts *grid, const TallyBoundary *boundary);

/* The mean vote in the rows above a skyline, as a share of the boundary's own. */
double tally_clutter_above(const TallyContrasts *grid, const TallyBoundary *skyline);
