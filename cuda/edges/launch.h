/* Finds edges on a GPU, for the launcher of a stage that uses them. */
#pragma once

#include "cuda/edges/arguments.h"
#include "cuda/queue.h"

extern const unsigned char tally_edges_module[];

size_t tally_canny_workspace_size(const TallyEdgePlan *plan);

/* From pixels to linked edges. Only for Canny. */
void tally_launch_canny(TallyQueue *queue, TallyEdgeArguments *args);

/* From those, or from thresholded pixels, to the mask, its rows' counts and the sites. */
void tally_launch_edge_mask(TallyQueue *queue, TallyEdgeArguments *args);

/* The mask as a black and white picture. */
void tally_launch_edge_map(TallyQueue *queue, const TallyEdgeMapArguments *args);

/* The `luma-range` stage, and the readers of a TallyLevelledSource. */
void tally_launch_luma_range(TallyQueue *queue, const void *reader, const TallyTile *tile);
const void *tally_read_levelled(TallyQueue *queue, const TallySource *source, TallyRect rect);
const void *tally_read_levelled_mask(TallyQueue *queue, const TallySource *source, TallyRect rect);
