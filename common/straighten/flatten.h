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

/* How far its corners would be from right angles in space, as a cosine. */
double tally_sheet_skew(const TallyPictureFacts *facts, const TallyQuad *outline);

/* Takes the square from 0,0 to 1,1 to the outline. */
TallyMatrix tally_unit_square_to(const TallyQuad *outline);
