#include "common/straighten/sheets.h"

gboolean tally_find_sheets(const TallyPictureView *view G_GNUC_UNUSED, int most G_GNUC_UNUSED,
                           TallySheet *sheets G_GNUC_UNUSED, int *count,
                           GError **error G_GNUC_UNUSED) {
  *count = 0;
  return TRUE;
}
