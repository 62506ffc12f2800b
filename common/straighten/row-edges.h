/* The upper and lower edges of whatever lies in rows on a page. */
#pragma once

#include "common/straighten/reduced.h"

enum {
  TALLY_ROW_EDGE_WIDTH = 2,    /* pixels to a column */
  TALLY_FULL_ROW_EDGE = 127,   /* what no edge exceeds */
  TALLY_ROW_EDGE_MARGIN = 288, /* zeros before and after each column, for slanted sums to read */
};

/* Stored column by column, so that summing along any slope only adds shifted vectors. */
typedef struct {
  int columns, rows;
  int stride;
  int16_t *memory;
} TallyRowEdges;

typedef int16_t TallyEdgeVector __attribute__((vector_size(16)));
enum { TALLY_EDGE_LANES = sizeof(TallyEdgeVector) / sizeof(int16_t) };

/* With `sideways`, x and y change places. Clear the edges even if this fails. */
gboolean tally_find_row_edges(const TallyReduced *picture, gboolean sideways, TallyTeam *team,
                              TallyRowEdges *edges, GError **error);

void tally_row_edges_clear(TallyRowEdges *edges);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TallyRowEdges, tally_row_edges_clear)

/* Its value at y is for the edge below that row of pixels, and positive if light lies beneath. */
static inline int16_t *tally_edge_column(const TallyRowEdges *edges, int column) {
  return edges->memory + TALLY_ROW_EDGE_MARGIN + (size_t)column * edges->stride;
}

static inline TallyEdgeVector tally_edge_vector(const int16_t *from) {
  TallyEdgeVector vector;
  memcpy(&vector, from, sizeof vector);
  return vector;
}
