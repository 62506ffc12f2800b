#include "common/straighten/level.h"

#include "common/straighten/tilt.h"

gboolean tally_measure_tilt(const TallyPictureView *view, TallyStraightenMode mode G_GNUC_UNUSED,
                            TallyTilt *tilt, GError **error) {
  TallyTiltPlan plan = {0};
  const gboolean ok =
      tally_plan_tilt(view->job, &plan, error) && tally_sweep_tilt(view->job, &plan, tilt, error);
  tally_tilt_plan_clear(&plan);
  return ok;
}
