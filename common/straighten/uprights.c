/* The camera is turned about its lens until it is level, and perhaps faces the wall. Until the last
 * step, lengths are in half diagonals from the picture's centre. */
#include "common/straighten/uprights.h"

#include "common/straighten/vanishing.h"

/* A wall's lines are followed from this confidence on. */
#define LEAST_WALL_CONFIDENCE 0.3
/* The leans of two directions must differ from square by this much to tell the focal length. */
#define LEAST_TELLING_SKEW 0.015

/* The one with which the two directions are square, or 0 if they do not tell. */
static double focal_length_between(TallyVanishingPoint verticals, TallyVanishingPoint horizontals) {
  const double skew = verticals.lean + horizontals.lean,
               spreads = verticals.spread * horizontals.spread;
  return fabs(skew) > LEAST_TELLING_SKEW && skew * spreads < 0 ? sqrt(-skew / spreads) : 0;
}

static double focal_length_for(const TallyPictureFacts *facts, TallyVanishingPoint verticals,
                               const TallyPencil *wall) {
  const double unit = tally_half_diagonal(facts->bounds);
  if (facts->focal_length > 0)
    return facts->focal_length / unit;
  const double millimetre = tally_focal_length_in_pixels(facts, 1) / unit,
               estimate = wall ? focal_length_between(verticals, wall->point) / millimetre : 0;
  const gboolean likely = estimate >= TALLY_WIDEST_LENS && estimate <= TALLY_LONGEST_LENS;
  return (likely ? estimate : TALLY_USUAL_FOCAL_LENGTH) * millimetre;
}

typedef struct {
  double x, y, z; /* right, down and ahead */
} Ray;

static Ray turned(const TallyMatrix *matrix, Ray ray) {
  const double *at = matrix->at;
  return (Ray){at[0] * ray.x + at[1] * ray.y + at[2] * ray.z,
               at[3] * ray.x + at[4] * ray.y + at[5] * ray.z,
               at[6] * ray.x + at[7] * ray.y + at[8] * ray.z};
}

/* `roll`, and then a share of the pitch that makes `down` point straight down. */
static TallyMatrix levelled(TallyMatrix roll, Ray down, double share) {
  const Ray rolled = turned(&roll, down);
  const double pitch = share * tally_direction(rolled.z, rolled.y), cosine = tally_cosine(pitch),
               sine = tally_sine(pitch);
  return tally_matrix_then(roll, (TallyMatrix){{1, 0, 0, 0, cosine, sine, 0, -sine, cosine}});
}

/* A share of the swing that makes `across` point to the right. With a wrong focal length or a
 * cropped picture it would still rise or fall, which a shear mends. */
static TallyMatrix swung(Ray across, double share) {
  const double yaw = share * tally_direction(across.z, across.x), cosine = tally_cosine(yaw),
               sine = tally_sine(yaw),
               fall = share * across.y / sqrt(across.x * across.x + across.z * across.z);
  return tally_matrix_then((TallyMatrix){{cosine, 0, sine, 0, 1, 0, -sine, 0, cosine}},
                           (TallyMatrix){{1, 0, 0, -fall, 1, 0, 0, 0, 1}});
}

/* The projection for a turn of the camera, with the focal length in pixels. */
static TallyMatrix projection_for(TallyXY centre, double focal_length, TallyMatrix turn) {
  const TallyXY moved = tally_move_point(&turn, (TallyXY){0, 0});
  /* The turn's determinant is 1, so areas at the centre grow by 1 / depth³. */
  const double depth = fabs(turn.at[8]), scale = focal_length * depth * sqrt(depth);
  TallyMatrix matrix = tally_matrix_shift(-centre.x, -centre.y);
  matrix = tally_matrix_then(matrix, tally_matrix_scale(1 / focal_length, 1 / focal_length));
  matrix = tally_matrix_then(matrix, turn);
  matrix = tally_matrix_then(matrix, tally_matrix_shift(-moved.x, -moved.y));
  return tally_matrix_then(matrix, tally_matrix_scale(scale, scale));
}

gboolean tally_find_uprights(const TallyPictureView *view, gboolean facade, double strength,
                             TallyUprights *found, GError **error) {
  const TallyPictureFacts *facts = view->facts;
  g_auto(TallyReduced) picture = {0};
  TallyPencil verticals, horizontals = {0};
  *found = (TallyUprights){0};
  if (!tally_reduce(view, view->part, tally_step_for(view->part, TALLY_SCENE_SIZE), FALSE, &picture,
                    error) ||
      !tally_find_verticals(view, &picture, &verticals, error))
    return FALSE;
  if (verticals.confidence == 0)
    return TRUE;
  if ((facade || facts->focal_length == 0) &&
      !tally_find_horizontals(view, &picture, verticals.point, &horizontals, error))
    return FALSE;

  const TallyPencil *wall = horizontals.confidence >= LEAST_WALL_CONFIDENCE ? &horizontals : NULL;
  const double focal_length = focal_length_for(facts, verticals.point, wall);
  const Ray down = {verticals.point.lean, 1, -verticals.point.spread * focal_length},
            across = {1, horizontals.point.lean, -horizontals.point.spread * focal_length};
  found->tilt = tally_roll_of(&verticals);
  found->faces_wall = facade && wall;
  const TallyMatrix roll = tally_matrix_rotation(found->tilt.degrees),
                    level = levelled(roll, down, 1);
  TallyMatrix turn = levelled(roll, down, strength);
  tally_show_pencil(view, &verticals);
  if (found->faces_wall) {
    turn = tally_matrix_then(turn, swung(turned(&level, across), strength));
    tally_show_pencil(view, wall);
  }
  found->matrix =
      projection_for(facts->centre, focal_length * tally_half_diagonal(facts->bounds), turn);
  return TRUE;
}
