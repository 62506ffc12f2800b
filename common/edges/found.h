/* The edges of a picture, in the host's memory. */
#pragma once

#include "common/edges/edges.h"
#include "common/image/image.h"

typedef struct {
  uint32_t *mask;  /* a bit for each pixel */
  uint32_t *sites; /* a TallySite's word for each pixel; NULL without Canny */
} TallyEdges;

void tally_edges_clear(TallyEdges *edges);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TallyEdges, tally_edges_clear)

/* Writes a mask to a sink on the host, as a black and white picture. */
gboolean tally_write_edge_map(const TallyEdgePlan *plan, const uint32_t *mask, TallySink *sink,
                              GError **error);
