/* Finds edges on CPU threads, in bands of rows. */
#pragma once

#include "common/base/parallel.h"
#include "common/edges/found.h"

/* Only pixels whose byte in `kept` is set can be edges, unless that is NULL. It is FALSE if the
 * team has stopped. Clear `edges` either way. */
gboolean tally_find_edges(const TallyEdgePlan *plan, const void *pixels, const uint8_t *kept,
                          TallyTeam *team, TallyEdges *edges);

/* The most memory that it takes, and its time on one thread. */
size_t tally_edge_bytes_per_pixel(const TallyEdgePlan *plan);
double tally_edge_nanoseconds_per_pixel(const TallyEdgePlan *plan);
