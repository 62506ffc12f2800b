/* Brush strokes as text: a radius and the points of a path, with semicolons between strokes. */
#pragma once

#include <glib.h>

/* In pixels. A stroke starts with one that has no length. */
typedef struct {
  double from_x, from_y, to_x, to_y, radius;
  gboolean avoids;
} TallyBrushSegment;

/* An array of TallyBrushSegment in the order of painting, or NULL. */
GArray *tally_parse_strokes(const char *text, GError **error);
