#include "common/select/neighbours.h"

#include "common/select/loops.h"

void tally_weigh_neighbours(const TallyNeighbours *neighbours, const TallyPatchColours *colours,
                            TallyTeam *team) {
  tally_parallel_for(team, neighbours->bounds.height, tally_select_loops()->weigh,
                     &(TallyWeighing){neighbours, colours});
}

void tally_average_neighbours(const TallyNeighbours *neighbours, const float *values, int planes,
                              float *means, TallyTeam *team) {
  tally_parallel_for(team, neighbours->bounds.height, tally_select_loops()->average,
                     &(TallyNeighbourMeans){neighbours, values, planes, means});
}
