#include "common/resample/plan.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/image/srgb.h"

/* These keep the fixed point from overflowing, and its quotients precise. */
#define LARGEST_NUMERATOR 0x1p22
#define SMALLEST_DIVISOR 0x1p-8

enum { CORNERS = 4 };

typedef struct {
  double rows[3][3];
} Matrix;

/* The inverse times the determinant, which for a projection is as good. */
static Matrix adjugate_of(const double matrix[9]) {
  Matrix adjugate;
  for (int row = 0; row < 3; row++)
    for (int column = 0; column < 3; column++) {
      const int above = 3 * ((column + 1) % 3), below = 3 * ((column + 2) % 3),
                left = (row + 1) % 3, right = (row + 2) % 3;
      adjugate.rows[row][column] = matrix[above + left] * matrix[below + right] -
                                   matrix[above + right] * matrix[below + left];
    }
  return adjugate;
}

static double row_at_corner(const double row[3], const TallyImageInfo *result, int corner) {
  return row[0] * (corner & 1 ? result->width : 0) + row[1] * (corner & 2 ? result->height : 0) +
         row[2];
}

/* Scales the matrix so that its largest divisor is 1. FALSE if it is then out of range. */
static gboolean normalise(Matrix *matrix, const TallyImageInfo *result) {
  double largest = 0;
  for (int corner = 0; corner < CORNERS; corner++) {
    const double divisor = row_at_corner(matrix->rows[2], result, corner);
    largest = fabs(divisor) > fabs(largest) ? divisor : largest;
  }
  for (int i = 0; i < 9; i++)
    matrix->rows[i / 3][i % 3] /= largest;
  gboolean fits = TRUE;
  for (int corner = 0; corner < CORNERS; corner++)
    fits = fits && fabs(row_at_corner(matrix->rows[0], result, corner)) < LARGEST_NUMERATOR &&
           fabs(row_at_corner(matrix->rows[1], result, corner)) < LARGEST_NUMERATOR &&
           row_at_corner(matrix->rows[2], result, corner) >= SMALLEST_DIVISOR;
  return fits;
}

/* The Jacobian is a linear function over the divisor's square, and each is extreme at a corner. */
static float bound_stretch(const Matrix *matrix, const TallyImageInfo *result) {
  double largest = 0, least_divisor = 1;
  for (int corner = 0; corner < CORNERS; corner++) {
    const double divisor = row_at_corner(matrix->rows[2], result, corner);
    double by[2][2];
    for (int axis = 0; axis < 2; axis++)
      for (int along = 0; along < 2; along++)
        by[axis][along] =
            matrix->rows[axis][along] * divisor -
            matrix->rows[2][along] * row_at_corner(matrix->rows[axis], result, corner);
    const TallyStretch squared = {(float)(by[0][0] * by[0][0] + by[0][1] * by[0][1]),
                                  (float)(by[0][0] * by[1][0] + by[0][1] * by[1][1]),
                                  (float)(by[1][0] * by[1][0] + by[1][1] * by[1][1])};
    largest = fmax(largest, (squared.xx + squared.yy) / 2 + tally_eigenvalue_spread(squared));
    least_divisor = fmin(least_divisor, divisor);
  }
  const double stretch = sqrt(largest) / (least_divisor * least_divisor);
  return stretch < TALLY_LEAST_STRETCH ? 1 : (float)fmin(stretch, TALLY_MOST_STRETCH);
}

static gboolean plan_projection(TallyProjection *projection, const TallyImageInfo *result,
                                const double matrix[9], GError **error) {
  Matrix back = adjugate_of(matrix);
  const double determinant =
      matrix[0] * back.rows[0][0] + matrix[1] * back.rows[1][0] + matrix[2] * back.rows[2][0];
  if (determinant == 0 || !normalise(&back, result))
    return tally_fail(error, TALLY_ERROR_LIMIT,
                      _("The transform flattens the picture, or takes it too far away"));
  for (int row = 0; row < 3; row++) {
    const int bits = row < 2 ? TALLY_NUMERATOR_BITS : TALLY_DIVISOR_BITS;
    for (int column = 0; column < 3; column++)
      projection->rows[row][column] = llrint(ldexp(back.rows[row][column], bits));
    for (int column = 0; column < 2; column++)
      projection->slopes[row][column] = (float)back.rows[row][column];
  }
  projection->affine = projection->rows[2][0] == 0 && projection->rows[2][1] == 0;
  projection->most_stretch = bound_stretch(&back, result);
  return TRUE;
}

static TallySample sample_of_share(TallySampleType type, double share) {
  TallySample sample = tally_zero_sample();
  if (type == TALLY_F32)
    sample.single = (float)share;
  else if (type == TALLY_F64)
    sample.real = share;
  else
    sample.whole =
        llround(fmin(fmax(share * tally_nominal_white(type), (double)tally_type_lowest(type)),
                     tally_nominal_white(type)));
  return sample;
}

static void plan_fill(TallyResampling *plan, const TallyImageInfo *result, const double rgba[4]) {
  if (result->red == TALLY_NO_BAND)
    return;
  const double weight = plan->premultiplied ? rgba[3] : 1;
  const gboolean needs_luma =
      result->red == result->green && (rgba[0] != rgba[1] || rgba[0] != rgba[2]);
  const int bands[] = {result->red, result->green, result->blue};
  for (int i = 0; i < 3; i++)
    plan->fill[bands[i]] = sample_of_share(
        plan->type, weight * (needs_luma ? tally_luma_of(rgba[0], rgba[1], rgba[2]) : rgba[i]));
  if (result->alpha != TALLY_NO_BAND)
    plan->fill[result->alpha] = sample_of_share(plan->type, rgba[3]);
}

gboolean tally_plan_resampling(TallyResampling *plan, const TallyImageInfo *input,
                               const TallyImageInfo *result, const double matrix[9],
                               const double background[4], GError **error) {
  *plan = (TallyResampling){.type = input->type,
                            .bounds = tally_image_bounds(input),
                            .bands = input->bands,
                            .result_bands = result->bands,
                            .alpha = result->alpha,
                            .premultiplied = input->premultiplied && input->alpha != TALLY_NO_BAND,
                            .opaque = sample_of_share(input->type, 1),
                            .per_opaque = (float)(1 / tally_nominal_white(input->type))};
  plan_fill(plan, result, background);
  return plan_projection(&plan->projection, result, matrix, error);
}

TallyRect tally_resampling_reads(const void *plan, TallyRect cells) {
  const TallyProjection *projection = &((const TallyResampling *)plan)->projection;
  int left = G_MAXINT, top = G_MAXINT, right = G_MININT, bottom = G_MININT;
  for (int corner = 0; corner < CORNERS; corner++) {
    const TallyPosition at = tally_project(projection, cells.x + (corner & 1 ? cells.width - 1 : 0),
                                           cells.y + (corner & 2 ? cells.height - 1 : 0));
    left = MIN(left, at.x >> TALLY_POSITION_BITS);
    right = MAX(right, at.x >> TALLY_POSITION_BITS);
    top = MIN(top, at.y >> TALLY_POSITION_BITS);
    bottom = MAX(bottom, at.y >> TALLY_POSITION_BITS);
  }
  /* Rounding may put a position a little beyond the corners'. */
  return tally_rect_grown((TallyRect){left, top, right - left + 1, bottom - top + 1},
                          tally_footprint_reach(projection) + 2);
}

double tally_resampling_taps(const TallyResampling *plan) {
  const double side =
      plan->projection.most_stretch == 1 ? TALLY_CUBIC_TAPS : 5 * plan->projection.most_stretch + 2;
  return side * side;
}
