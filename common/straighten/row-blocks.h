/* A page's blocks of a few rows, each with a tilt of its own. */
#pragma once

#include "common/straighten/row-edges.h"

typedef struct {
  TallyXY from, to; /* the ends of its clearest edge, in the pixels that the edges are of */
  double slope;     /* the tangent of its tilt */
  double weight;    /* how well its rows line up there */
} TallyRowBlock;

/* Adds those whose slope is near `slope` to a list of TallyRowBlock, from the top. */
gboolean tally_find_row_blocks(const TallyRowEdges *edges, double slope, TallyTeam *team,
                               TallyList *blocks, GError **error);
