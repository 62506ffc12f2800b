/* Means over the patches around each patch, which stop at the edges between colours. */
#pragma once

#include "common/base/parallel.h"
#include "common/select/planes.h"

/* Fills the weights, which start as zeros. */
void tally_weigh_neighbours(const TallyNeighbours *neighbours, const TallyPatchColours *colours,
                            TallyTeam *team);

/* For `planes` planes that follow each other. */
void tally_average_neighbours(const TallyNeighbours *neighbours, const float *values, int planes,
                              float *means, TallyTeam *team);
