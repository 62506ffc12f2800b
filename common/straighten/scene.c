#include "common/straighten/scene.h"

gboolean tally_measure_scene(const TallyPictureView *view G_GNUC_UNUSED, TallyTilt *tilt,
                             GError **error G_GNUC_UNUSED) {
  *tilt = (TallyTilt){0};
  return TRUE;
}
