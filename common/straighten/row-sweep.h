/* The rough tilt of a page's rows, among all tilts. */
#pragma once

#include "common/straighten/row-edges.h"

typedef struct {
  TallyTilt tilt;   /* of the best within the limit, to about a quarter of a degree */
  double strongest; /* the best score of any tilt, within the limit or not */
} TallyRowSweep;

TallyRowSweep tally_sweep_rows(const TallyRowEdges *edges, double limit, TallyTeam *team);
