#include "common/straighten/flatten.h"

/* Takes the square from 0,0 to 1,1 to the outline. */
static TallyMatrix square_to(const TallyQuad *outline) {
  const TallyXY *at = outline->corners;
  const TallyXY right = {at[1].x - at[2].x, at[1].y - at[2].y},
                bottom = {at[3].x - at[2].x, at[3].y - at[2].y},
                skew = {at[0].x - at[1].x - bottom.x, at[0].y - at[1].y - bottom.y};
  const double area = right.x * bottom.y - bottom.x * right.y,
               across = (skew.x * bottom.y - bottom.x * skew.y) / area,
               down = (right.x * skew.y - skew.x * right.y) / area;
  return (TallyMatrix){{at[1].x - at[0].x + across * at[1].x, at[3].x - at[0].x + down * at[3].x,
                        at[0].x, at[1].y - at[0].y + across * at[1].y,
                        at[3].y - at[0].y + down * at[3].y, at[0].y, across, down, 1}};
}

/* The length in space of the side that a column of the matrix stands for, up to a common factor. */
static double side_length(const TallyMatrix *centred, int column, double focal_length) {
  const double x = centred->at[column], y = centred->at[3 + column],
               depth = centred->at[6 + column] * focal_length;
  return sqrt(x * x + y * y + depth * depth);
}

TallyFlatSheet tally_flatten_sheet(const TallyPictureFacts *facts, const TallyQuad *outline) {
  const TallyMatrix seen = square_to(outline),
                    centred = tally_matrix_then(
                        seen, tally_matrix_shift(-facts->centre.x, -facts->centre.y));
  const double focal_length = facts->focal_length > 0
                                  ? facts->focal_length
                                  : tally_focal_length_in_pixels(facts, TALLY_USUAL_FOCAL_LENGTH);
  const double proportions =
                   side_length(&centred, 0, focal_length) / side_length(&centred, 1, focal_length),
               width = sqrt(tally_quad_area(outline) * proportions), height = width / proportions;
  return (TallyFlatSheet){
      tally_matrix_then(tally_matrix_inverse(seen), tally_matrix_scale(width, height)), width,
      height};
}
