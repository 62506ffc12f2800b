#include "common/straighten/level.h"

#include "common/straighten/page.h"
#include "common/straighten/scene.h"

/* Real pages reach the first share of print, and nearly all buildings stay below it. Above the
 * second a picture is a page even if its rows disagree, as a spread's do. */
#define LIKELY_PRINT 0.7
#define SURE_PRINT 0.9
#define CLEAR_ROWS 0.3 /* a confidence */

static gboolean is_page(const TallyPage *page) {
  return page->print >= (page->tilt.confidence >= CLEAR_ROWS ? LIKELY_PRINT : SURE_PRINT);
}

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
  if (mode != TALLY_MODE_PAGE && !is_page(&page))
    return tally_measure_scene(view, tilt, error);
  *tilt = page.tilt;
  for (int i = 0; i < page.shown_count; i++)
    tally_add_evidence(view, page.shown[i][0], page.shown[i][1]);
  return TRUE;
}
