#include "common/straighten/level.h"

#include "common/straighten/page.h"
#include "common/straighten/scene.h"

static gboolean measure_page(const TallyPictureView *view, TallyPage *page, GError **error) {
  g_auto(TallyReduced) picture = {0};
  return tally_reduce_page(view, &picture, error) &&
         tally_measure_page(view, &picture, page, error);
}

gboolean tally_measure_tilt(const TallyPictureView *view, TallyStraightenMode mode, TallyTilt *tilt,
                            GError **error) {
  TallyPage page = {0};
  if (mode != TALLY_MODE_PHOTO && !measure_page(view, &page, error))
    return FALSE;
  if (mode != TALLY_MODE_PAGE && !page.is_print)
    return tally_measure_scene(view, tilt, error);
  *tilt = page.tilt;
  for (int i = 0; i < page.shown_count; i++)
    tally_add_evidence(view, page.shown[i][0], page.shown[i][1]);
  return TRUE;
}
