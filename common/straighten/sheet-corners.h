/* Places a sheet's corners to a fraction of a pixel, by fitting its sides in the input itself. */
#pragma once

#include "common/straighten/view.h"

enum { TALLY_NO_GUTTER = -1 };

/* The outline is in square coordinates, and was found in a picture that is `step` times smaller.
 * The side that starts at corner `gutter` is a fold and no edge, so it stays where it is.
 * `unbroken` is the share of the sides in view that is a smooth edge. */
gboolean tally_refine_corners(const TallyPictureView *view, int step, int gutter,
                              TallyQuad *outline, double *unbroken, GError **error);
