#include "common/straighten/scene.h"

#include "common/straighten/horizon.h"
#include "common/straighten/vanishing.h"

/* From this confidence on, verticals overrule a horizon, which is then often a roof or a table. */
#define SURE_VERTICALS 0.5
/* Below this one, a tilt is no reason to doubt another. */
#define CREDIBLE 0.3
#define AGREEING_DEGREES 1.5

static TallyTilt doubted_by(TallyTilt tilt, TallyTilt other) {
  if (other.confidence >= CREDIBLE && fabs(tilt.degrees - other.degrees) > AGREEING_DEGREES)
    tilt.confidence -= other.confidence;
  return tilt;
}

gboolean tally_measure_scene(const TallyPictureView *view, TallyTilt *tilt, GError **error) {
  g_auto(TallyReduced) picture = {0};
  TallyPencil verticals;
  TallyHorizon horizon = {0};
  if (!tally_reduce(view, view->part, tally_step_for(view->part, TALLY_SCENE_SIZE), TRUE, &picture,
                    error) ||
      !tally_find_verticals(view, &picture, &verticals, error))
    return FALSE;
  if (verticals.confidence < SURE_VERTICALS && !tally_find_horizon(view, &picture, &horizon, error))
    return FALSE;
  const TallyTilt roll = tally_roll_of(&verticals);
  if (horizon.tilt.confidence > roll.confidence) {
    *tilt = doubted_by(horizon.tilt, roll);
    tally_add_evidence(view, horizon.from, horizon.to);
  } else {
    *tilt = doubted_by(roll, horizon.tilt);
    tally_show_pencil(view, &verticals);
  }
  return TRUE;
}
