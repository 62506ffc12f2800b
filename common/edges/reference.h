/* Edges by their definition: a pixel at a time, and one step after another. */
#pragma once

#include "common/edges/found.h"

/* Only pixels whose byte in `kept` is set can be edges, unless that is NULL. */
TallyEdges tally_reference_edges(const TallyEdgePlan *plan, const void *pixels,
                                 const uint8_t *kept);
