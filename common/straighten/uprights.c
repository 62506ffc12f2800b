#include "common/straighten/uprights.h"

gboolean tally_find_uprights(const TallyPictureView *view G_GNUC_UNUSED,
                             gboolean facade G_GNUC_UNUSED, double strength G_GNUC_UNUSED,
                             TallyUprights *found, GError **error G_GNUC_UNUSED) {
  *found = (TallyUprights){0};
  return TRUE;
}
