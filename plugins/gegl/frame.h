/* Finds the picture that an operation works on, in the graph that GIMP has built around it. */
#pragma once

#include <gegl-plugin.h>

typedef struct {
  GeglNode *node; /* gives the pixels */
  GeglRectangle bounds;
  GeglRectangle places; /* what GIMP's picker measures from */
} TallyFrame;

/* With a selection, GIMP cuts the input down to its bounds. Maps cover the whole layer, so if that
 * has their size, the frame is the whole layer too. The size is 0×0 without maps. */
TallyFrame tally_frame_of(GeglOperation *operation, int map_width, int map_height);
