#include "common/straighten/spread.h"

gboolean tally_split_spread(const TallyPictureView *view G_GNUC_UNUSED,
                            TallyRect pages[2] G_GNUC_UNUSED, int *count,
                            GError **error G_GNUC_UNUSED) {
  *count = 0;
  return TRUE;
}
