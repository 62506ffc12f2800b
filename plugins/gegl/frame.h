/* Finds the picture that an operation works on, in the graph that GIMP has built around it. */
#pragma once

#include <gegl-plugin.h>

typedef struct {
  GeglNode *node; /* gives the pixels */
  GeglRectangle bounds;
  gboolean is_cut; /* the operation's own input is less, or lies elsewhere */
} TallyFrame;

/* GIMP cuts a filter's input down to the selection that there is when it builds the graph, which
 * differs between the canvas, an export and the reopened file. So the frame is the whole layer. */
TallyFrame tally_frame_of(GeglOperation *operation);
