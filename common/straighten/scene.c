#include "common/straighten/scene.h"

#include "common/straighten/horizon.h"
#include "common/straighten/vanishing.h"

gboolean tally_measure_scene(const TallyPictureView *view, TallyTilt *tilt, GError **error) {
  g_auto(TallyReduced) picture = {0};
  TallyPencil verticals;
  TallyHorizon horizon;
  if (!tally_reduce(view, view->part, tally_step_for(view->part, TALLY_SCENE_SIZE), TRUE, &picture,
                    error) ||
      !tally_find_verticals(view, &picture, &verticals, error) ||
      !tally_find_horizon(view, &picture, &horizon, error))
    return FALSE;
  if (verticals.confidence >= fmin(0.5, horizon.tilt.confidence)) {
    *tilt = tally_roll_of(&verticals);
    if (tilt->confidence > 0)
      tally_show_pencil(view, &verticals);
  } else {
    *tilt = horizon.tilt;
    tally_add_evidence(view, horizon.from, horizon.to);
  }
  return TRUE;
}
