/* Means over the patches around each patch, which stop at the edges between colours. */
#pragma once

#include "common/base/parallel.h"
#include "common/base/portable.h"

enum { TALLY_NEIGHBOUR_REACH = 2, TALLY_NEIGHBOURS_ACROSS = 2 * TALLY_NEIGHBOUR_REACH + 1 };
enum { TALLY_NEIGHBOURS = TALLY_NEIGHBOURS_ACROSS * TALLY_NEIGHBOURS_ACROSS };

/* Planes with a value for each patch, in steps of 8-bit samples. */
typedef struct {
  const float *luma, *blue, *red; /* the last two as differences from luma */
  const float *variance;          /* of luma */
} TallyPatchColours;

typedef struct {
  TallyRect bounds;
  int spacing;    /* from one neighbour to the next, in patches */
  float *weights; /* a plane for each neighbour; a patch's add up to 1 */
} TallyNeighbours;

/* Fills the weights, which start as zeros. */
void tally_weigh_neighbours(const TallyNeighbours *neighbours, const TallyPatchColours *colours,
                            TallyTeam *team);

/* For `planes` planes that follow each other. */
void tally_average_neighbours(const TallyNeighbours *neighbours, const float *values, int planes,
                              float *means, TallyTeam *team);
