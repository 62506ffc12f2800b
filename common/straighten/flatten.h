/* From a sheet's outline to the flat sheet. */
#pragma once

#include "common/straighten/view.h"

typedef struct {
  TallyMatrix matrix; /* takes the outline to the rectangle from 0,0 to width,height */
  double width, height;
} TallyFlatSheet;

/* The outline is convex and clockwise. The result has the sheet's true proportions, and about as
 * many pixels. */
TallyFlatSheet tally_flatten_sheet(const TallyPictureFacts *facts, const TallyQuad *outline);
